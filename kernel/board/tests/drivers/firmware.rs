//! The mailbox, behind a cache that the firmware cannot see into.

use std::cell::RefCell;
use std::collections::VecDeque;

use bare_objc_board::*;

type Words = [u32; 32];

#[derive(Default)]
struct State {
    address: u64,
    ram: Words,
    /// What the cache held when it was last clean. A line that differs is dirty.
    clean: Words,
    replies: VecDeque<u32>,
    requests: Vec<(u32, Vec<u32>)>,
    answers: Vec<(u32, Vec<u32>)>,
}

#[derive(Clone, Copy)]
struct Gpu<'a>(&'a RefCell<State>);

impl Dma for Gpu<'_> {
    fn physical_address(&self, _: &Message) -> u64 {
        self.0.borrow().address
    }

    fn clean_and_invalidate(&self, message: &mut Message) {
        let mut state = self.0.borrow_mut();
        if message.0 != state.clean {
            state.ram = message.0;
        }
        message.0 = state.ram;
        state.clean = state.ram;
    }
}

impl Bus for Gpu<'_> {
    type Block = Self;

    fn map(&mut self, physical: u64, _: usize) -> Self {
        assert_eq!(physical, 0x3f00_b880);
        *self
    }

    fn delay_us(&mut self, _: u32) {}
}

impl Registers for Gpu<'_> {
    fn read(&self, offset: usize) -> u32 {
        let replies = &mut self.0.borrow_mut().replies;
        match offset {
            0x00 => replies.pop_front().expect("the mailbox is empty"),
            0x18 => u32::from(replies.is_empty()) << 30,
            0x38 => 0,
            _ => panic!("read of {offset:#x}"),
        }
    }

    fn write(&self, offset: usize, letter: u32) {
        let state = &mut *self.0.borrow_mut();
        assert_eq!((offset, u64::from(letter)), (0x20, state.address | 0xc000_0008));
        assert_eq!(state.ram[..2], [128, 0], "the request is still in the cache");
        let mut at = 2;
        while let tag @ 1.. = state.ram[at] {
            let values = at + 3..at + 3 + state.ram[at + 1] as usize / 4;
            state.requests.push((tag, state.ram[values.clone()].to_vec()));
            if let Some((_, answer)) = state.answers.iter().find(|answer| answer.0 == tag) {
                state.ram[values.clone()].copy_from_slice(answer);
            }
            at = values.end;
        }
        state.ram[1] = 1 << 31;
        state.replies.push_back(letter);
    }
}

fn state(answers: &[(u32, &[u32])]) -> RefCell<State> {
    let answers = answers.iter().map(|&(tag, values)| (tag, values.to_vec())).collect();
    RefCell::new(State { address: 0x28_0080, answers, ..State::default() })
}

fn with_firmware<T>(state: &RefCell<State>, ask: impl FnOnce(&mut Firmware<Gpu, Gpu>) -> T) -> T {
    let mut message = Message([0; 32]);
    ask(&mut Board::raspi3b().open_firmware(&mut Gpu(state), &mut message, Gpu(state)).unwrap())
}

#[test]
fn the_clock_is_set_to_the_maximum_that_the_firmware_names() {
    let state = state(&[(0x3_0004, &[3, 1_800_000_000])]);
    state.borrow_mut().replies.push_back(0x1234_5671); // left by the firmware's own boot
    assert_eq!(with_firmware(&state, |it| it.set_full_speed()), Some(()));
    let expected = [(0x3_0004, vec![3, 0]), (0x3_8002, vec![3, 1_800_000_000, 0])];
    assert_eq!(state.borrow().requests, expected);
}

#[test]
fn a_rate_of_zero_is_no_answer() {
    let state = state(&[]);
    assert_eq!(
        with_firmware(&state, |it| (it.set_full_speed(), it.measured_speed())),
        (None, None)
    );
    assert!(state.borrow().requests.iter().all(|request| request.0 != 0x3_8002));
}

#[test]
fn a_message_beyond_the_gpus_reach_is_not_sent() {
    let state = state(&[(0x3_0047, &[3, 1])]);
    state.borrow_mut().address = 0x4000_0000;
    assert_eq!(with_firmware(&state, |it| it.measured_speed()), None);
    assert_eq!(state.borrow().requests, []);
}

#[test]
fn the_framebuffer_is_the_one_given_and_not_the_one_asked_for() {
    let state = state(&[
        (0x4_8003, &[1000, 600]),
        (0x4_8005, &[32]),
        (0x4_0001, &[0xfe40_0000, 4096 * 600]),
        (0x4_0008, &[4096]),
    ]);
    let given =
        Framebuffer { base: 0x3e40_0000, width: 1000, height: 600, pitch: 4096, pixel_size: 4 };
    assert_eq!(with_firmware(&state, |it| it.framebuffer(1280, 720)), Some(given));
}

#[test]
fn there_is_no_framebuffer_without_a_display_or_with_too_little_memory() {
    for place in [[0, 0], [4096, 0], [0xfe40_0000, 100]] {
        let state = state(&[(0x4_0001, &place), (0x4_0008, &[2560])]);
        assert_eq!(with_firmware(&state, |it| it.framebuffer(1280, 720)), None);
    }
}
