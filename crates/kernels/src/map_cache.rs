//! Anonymous memory maps, of which a few are kept for reuse, since a page fault costs more than clearing the page.

use std::collections::VecDeque;
use std::sync::Mutex;

use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 2 << 20;
/// The limit on all cached maps, which is also what glibc's allocator may retain.
const MAX_CACHED_BYTES: usize = 64 << 20;
/// A larger map is often not written whole, and clearing it would commit all its pages.
const MAX_MAP_BYTES: usize = 32 << 20;

/// Released maps, the oldest first. It is never waited for, since a forked child could inherit it locked.
static CACHE: Mutex<VecDeque<MmapMut>> = Mutex::new(VecDeque::new());

/// A map whose first `bytes` are zero.
pub(crate) fn acquire(bytes: usize) -> std::io::Result<MmapMut> {
    let len = bytes.next_multiple_of(HUGE_PAGE);
    if let Some(mut map) = take_cached(len) {
        map[..bytes].fill(0);
        return Ok(map);
    }
    let map = MmapMut::map_anon(len)?;
    // A kernel without huge pages refuses this hint.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// A cached map of `len` bytes. If there is none, as many bytes are evicted, so that the cache never raises the peak.
fn take_cached(len: usize) -> Option<MmapMut> {
    let mut cache = CACHE.try_lock().ok()?;
    if let Some(index) = cache.iter().rposition(|map| map.len() == len) {
        return cache.remove(index);
    }
    let limit = count_bytes(&cache).saturating_sub(len);
    evict(&mut cache, limit);
    None
}

pub(crate) fn release(map: MmapMut) {
    if map.len() <= MAX_MAP_BYTES
        && let Ok(mut cache) = CACHE.try_lock()
    {
        cache.push_back(map);
        evict(&mut cache, MAX_CACHED_BYTES);
    }
}

/// Returns to the system the memory that dropped buffers have left for reuse, before a phase that uses few buffers.
pub fn clear_buffer_cache() {
    if let Ok(mut cache) = CACHE.try_lock() {
        cache.clear();
    }
}

fn evict(cache: &mut VecDeque<MmapMut>, max_bytes: usize) {
    while count_bytes(cache) > max_bytes {
        cache.pop_front();
    }
}

fn count_bytes(cache: &VecDeque<MmapMut>) -> usize {
    cache.iter().map(|map| map.len()).sum()
}
