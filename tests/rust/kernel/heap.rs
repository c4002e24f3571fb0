//! The heap, against a model: a map of the live blocks, and what each should hold.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::ptr::NonNull;

use bare_objc_kernel::heap;
use fastrand::Rng;

struct Block {
    layout: Layout,
    mark: u8,
}

#[derive(Default)]
struct Model {
    blocks: BTreeMap<usize, Block>,
}

/// Both ends of a block, and samples between.
fn bytes(address: usize, size: usize) -> impl Iterator<Item = *mut u8> {
    let offsets = (0..size.min(24)).chain((0..size).step_by(size / 16 + 1));
    offsets.chain(size.saturating_sub(24)..size).map(move |offset| (address + offset) as *mut u8)
}

fn holds(address: usize, size: usize, mark: u8) -> bool {
    // SAFETY: callers pass a block that they own.
    bytes(address, size).all(|byte| unsafe { *byte } == mark)
}

fn any_size(random: &mut Rng) -> usize {
    let bits = if random.u8(..8) == 0 { random.u32(12..22) } else { random.u32(..13) };
    random.usize(..=1 << bits)
}

impl Model {
    fn add(&mut self, block: NonNull<u8>, layout: Layout, mark: u8) {
        let (address, size) = (block.addr().get(), heap::size_of_block(block.as_ptr()).unwrap());
        assert!(size >= layout.size() && address.is_multiple_of(layout.align().max(16)));
        if let Some((&other, block)) = self.blocks.range(..address + size).next_back() {
            assert!(
                other + block.layout.size().max(1) <= address,
                "{other:#x} overlaps {address:#x}"
            );
        }
        // SAFETY: the block is ours.
        bytes(address, layout.size()).for_each(|byte| unsafe { *byte = mark });
        self.blocks.insert(address, Block { layout, mark });
    }

    fn remove(&mut self, address: usize) -> (NonNull<u8>, Block) {
        let block = self.blocks.remove(&address).unwrap();
        assert!(holds(address, block.layout.size(), block.mark));
        (NonNull::new(address as *mut u8).unwrap(), block)
    }

    /// Grows and shrinks by turns, so that lists overflow and spans empty.
    fn exercise(seed: u64, steps: usize) {
        let (mut model, mut addresses, mut random) =
            (Self::default(), Vec::new(), Rng::with_seed(seed));
        for step in 0..steps {
            let (size, mark) = (any_size(&mut random), random.u8(1..));
            let is_growing = step / 2000 % 2 == 0;
            let (block, layout) = if addresses.is_empty() || is_growing == (random.u8(..4) != 0) {
                let alignment = if random.u8(..8) == 0 { 1 << random.u32(..18) } else { 1 };
                let layout = Layout::from_size_align(size, alignment).unwrap();
                let is_zeroed = alignment == 1 && random.bool();
                let block = if is_zeroed {
                    heap::allocate_zeroed(size)
                } else {
                    heap::allocate_aligned(layout)
                };
                assert!(!is_zeroed || holds(block.unwrap().addr().get(), size, 0));
                (block.unwrap(), layout)
            } else {
                let (block, old) =
                    model.remove(addresses.swap_remove(random.usize(..addresses.len())));
                if random.u8(..8) != 0 {
                    // SAFETY: the block is live, and has left the model.
                    unsafe { heap::free(block.as_ptr()) };
                    continue;
                }
                let layout = Layout::from_size_align(size, old.layout.align()).unwrap();
                // SAFETY: as above.
                let block = unsafe { heap::reallocate(block, layout) }.unwrap();
                let kept = block.addr().get() + size;
                // SAFETY: these bytes are in the new block.
                let is_kept = |byte: *mut u8| byte.addr() >= kept || unsafe { *byte } == old.mark;
                assert!(bytes(block.addr().get(), old.layout.size()).all(is_kept));
                (block, layout)
            };
            model.add(block, layout, mark);
            addresses.push(block.addr().get());
        }
        // SAFETY: each block is live, and leaves the model.
        addresses
            .into_iter()
            .for_each(|address| unsafe { heap::free(model.remove(address).0.as_ptr()) });
    }
}

fn can_allocate(size: usize) -> bool {
    // SAFETY: the block is ours.
    heap::allocate(size).map(|block| unsafe { heap::free(block.as_ptr()) }).is_some()
}

#[embedded_test::tests]
mod tests {
    use core::arch::asm;

    use bare_objc_kernel::thread;

    use super::*;

    #[test]
    fn random_use_matches_the_model_with_aligned_accesses_only_and_leaves_the_heap_whole() {
        // SAFETY: this only makes unaligned accesses fault.
        unsafe {
            asm!("mrs {0}, sctlr_el1", "orr {0}, {0}, #2", "msr sctlr_el1, {0}", "isb", out(reg) _)
        };
        let (live, most) = (heap::live_bytes(), heap::capacity() - (12 << 20));
        assert!(can_allocate(most));
        for seed in 1..=3 {
            Model::exercise(seed, 20_000);
            assert_eq!(heap::live_bytes(), live);
            assert!(can_allocate(most), "seed {seed}");
        }
    }

    #[test]
    fn four_threads_at_once_match_their_models() {
        let live = heap::live_bytes();
        let threads =
            [11, 12, 13, 14].map(|seed| thread::spawn(move || Model::exercise(seed, 6000)));
        threads.into_iter().for_each(|thread| thread.unwrap().join());
        assert_eq!(heap::live_bytes(), live);
    }

    #[test]
    fn a_cached_block_is_zeroed_and_its_neighbours_are_not() {
        for size in (16..=4096).step_by(16) {
            // Six in a row meet every alignment to a cache line that this size can have.
            let blocks = [(); 6].map(|()| heap::allocate(size).unwrap());
            // SAFETY: the blocks are ours, but for the moment that one is in the list.
            unsafe {
                let words = |block: NonNull<u8>| {
                    NonNull::slice_from_raw_parts(block.cast::<u64>(), size / 8).as_mut()
                };
                blocks.iter().for_each(|&block| words(block).fill(!0));
                for block in blocks {
                    heap::free(block.as_ptr());
                    assert_eq!(heap::take_cached(size), Some(block));
                    assert!(words(block)[1..].iter().all(|&word| word == 0), "size {size}");
                    words(block).fill(!0);
                    assert!(
                        blocks.iter().all(|&other| words(other).iter().all(|&word| word == !0))
                    );
                }
            }
        }
    }

    #[test]
    fn the_quick_paths_refuse_what_is_not_a_small_block() {
        static STATIC: u128 = 0;
        let (local, large) = (0_u128, heap::allocate(5000).unwrap());
        // SAFETY: none of these is in a span.
        unsafe {
            assert_eq!(heap::take_cached(0), None);
            for block in [NonNull::from(&STATIC).cast(), NonNull::from(&local).cast(), large] {
                assert!(!heap::put_cached(block));
            }
        }
    }

    #[test]
    fn only_the_starts_of_whole_blocks_have_a_size() {
        for size in (16..=4096).step_by(16) {
            let span = heap::allocate(size).unwrap().addr().get() & !0xffff;
            for offset in (0..0x10000).step_by(if size == 48 { 1 } else { 16 }) {
                let is_block = offset % size == 0 && offset + size <= 0x10000;
                assert_eq!(
                    heap::size_of_block((span + offset) as *const u8),
                    is_block.then_some(size)
                );
            }
            assert_eq!(heap::size_of_block((span + (1 << 36)) as *const u8), None);
        }
    }

    #[test]
    fn a_million_small_blocks_take_little_more_than_their_bytes() {
        let (mut spans, mut last) = (0, 0);
        for span in (0..1_000_000).map(|_| heap::allocate(16).unwrap().addr().get() >> 16) {
            spans += usize::from(core::mem::replace(&mut last, span) != span);
        }
        assert!(spans << 16 <= 16_200_000, "{spans} spans");
    }
}
