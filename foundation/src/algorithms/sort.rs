//! A stable merge sort whose comparison may fail, or contradict itself, and do no harm.

use alloc::vec::Vec;

/// `belongs_after(a, b)` is asked only where `a` came first. On an error the order is undefined.
pub fn sort<T: Copy, E>(
    items: &mut [T],
    belongs_after: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    merge_sort(items, &mut Vec::with_capacity(items.len() / 2), belongs_after)
}

fn merge_sort<T: Copy, E>(
    items: &mut [T],
    spare: &mut Vec<T>,
    belongs_after: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    if let [first, second] = items {
        if belongs_after(*first, *second)? {
            core::mem::swap(first, second);
        }
        return Ok(());
    }
    merge_sort(&mut items[..middle], spare, belongs_after)?;
    merge_sort(&mut items[middle..], spare, belongs_after)?;
    // Sorted input then takes linear time. For short runs the test would cost more than it saves.
    if middle >= 4 && !belongs_after(items[middle - 1], items[middle])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let next = left + right - middle;
        if right < items.len() && belongs_after(spare[left], items[right])? {
            items[next] = items[right];
            right += 1;
        } else {
            items[next] = spare[left];
            left += 1;
        }
    }
    Ok(())
}
