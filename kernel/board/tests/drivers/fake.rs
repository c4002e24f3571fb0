//! A bus that records every write and delay. Its registers are memory, but for one modelled device.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bare_objc_board::{Bus, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Write(u64, u32),
    Delay,
}

/// A device that answers as its datasheet says, and panics at what that forbids.
pub trait Model {
    fn read(&mut self, offset: usize) -> u32;
    fn write(&mut self, offset: usize, value: u32);
    /// A microsecond, or more, has passed.
    fn tick(&mut self) {}
}

#[derive(Clone, Default)]
pub struct Fake {
    model: Option<(u64, Rc<RefCell<dyn Model>>)>,
    values: Rc<RefCell<HashMap<u64, u32>>>,
    events: Rc<RefCell<Vec<Event>>>,
    base: u64,
    size: usize,
}

impl Fake {
    pub fn with(values: &[(u64, u32)]) -> Self {
        let fake = Self::default();
        fake.values.borrow_mut().extend(values.iter().copied());
        fake
    }

    pub fn modelling<M: Model + 'static>(self, base: u64, model: M) -> (Self, Rc<RefCell<M>>) {
        let model = Rc::new(RefCell::new(model));
        (Self { model: Some((base, model.clone())), ..self }, model)
    }

    pub fn set(&self, address: u64, value: u32) {
        self.values.borrow_mut().insert(address, value);
    }

    fn own_model(&self) -> Option<&RefCell<dyn Model>> {
        self.model.as_ref().filter(|(base, _)| *base == self.base).map(|(_, model)| &**model)
    }

    pub fn value(&self, address: u64) -> u32 {
        self.values.borrow().get(&address).copied().unwrap_or(0)
    }

    /// What has happened since the last call.
    pub fn events(&self) -> Vec<Event> {
        self.events.take()
    }

    fn address(&self, offset: usize) -> u64 {
        assert!(offset.is_multiple_of(4) && offset < self.size, "{offset:#x} is not mapped");
        self.base + offset as u64
    }
}

impl Bus for Fake {
    type Block = Self;

    fn map(&mut self, base: u64, size: usize) -> Self {
        Self { base, size, ..self.clone() }
    }

    fn delay_us(&mut self, microseconds: u32) {
        assert!(microseconds > 0);
        self.model.iter().for_each(|(_, model)| model.borrow_mut().tick());
        self.events.borrow_mut().push(Event::Delay);
    }
}

impl Registers for Fake {
    fn read(&self, offset: usize) -> u32 {
        let address = self.address(offset);
        self.own_model()
            .map_or_else(|| self.value(address), |model| model.borrow_mut().read(offset))
    }

    fn write(&self, offset: usize, value: u32) {
        self.own_model().inspect(|model| model.borrow_mut().write(offset, value));
        self.set(self.address(offset), value);
        self.events.borrow_mut().push(Event::Write(self.address(offset), value));
    }
}
