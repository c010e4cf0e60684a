//! One sort for every list. Each further instantiation of the library's sort would add kilobytes to engine.wasm.

/// A stable sort.
#[inline(never)]
pub fn sorted_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> u64) -> Vec<T> {
    let items: Vec<T> = items.into_iter().collect();
    if items.is_sorted_by_key(&key) {
        return items;
    }
    let mut order: Vec<(u64, usize)> = items.iter().map(key).zip(0..).collect();
    order.sort_unstable();
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|(_, index)| items[index].take()).collect()
}
