//! The generators of random numbers.

use bare_objc_board::*;

use crate::fake::Event::Write;
use crate::fake::Fake;

#[test]
fn each_generator_is_warmed_up_and_read_only_while_it_has_words() {
    for (block, start, [count, data], one_word) in [
        (RandomBlock::Bcm2835(0), [Write(4, 0x4_0000), Write(0, 1)], [4, 8], 1 << 24),
        (RandomBlock::Rng200(0), [Write(0x10, 0x4_0000), Write(0, 0x7fff)], [0x24, 0x20], 1),
    ] {
        let (mut board, mut bus, mut bytes) =
            (Board::raspi3b(), Fake::with(&[(data, 0x0403_0201)]), [0; 6]);
        board.peripherals.random = Some(block);
        board.open_random(&mut bus);
        let random = board.open_random(&mut bus).unwrap();
        assert_eq!(bus.events(), start, "it is started once");
        assert_eq!(random.fill(&mut bus, &mut bytes), None);
        bus.set(count, one_word);
        assert_eq!((random.fill(&mut bus, &mut bytes), bytes), (Some(()), [1, 2, 3, 4, 1, 2]));
    }
}
