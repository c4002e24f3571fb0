//! A bus that records every write and delay.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bare_objc_board::{Bus, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Write(u64, u32),
    Delay,
}

#[derive(Clone, Default)]
pub struct Fake {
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
        self.events.borrow_mut().push(Event::Delay);
    }
}

impl Registers for Fake {
    fn read(&self, offset: usize) -> u32 {
        self.value(self.address(offset))
    }

    fn write(&self, offset: usize, value: u32) {
        self.values.borrow_mut().insert(self.address(offset), value);
        self.events.borrow_mut().push(Event::Write(self.address(offset), value));
    }
}
