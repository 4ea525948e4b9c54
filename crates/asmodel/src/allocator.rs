//! The system allocator, except that a failed allocation ends the command with an error instead of an abort.
//!
//! Each phase checks its estimate against the memory budget first. This covers whatever an estimate misses.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

#[global_allocator]
static ALLOCATOR: ExitOnFailure = ExitOnFailure;

struct ExitOnFailure;

// SAFETY: every method passes its arguments to `System`, and returns its result unless that is null.
unsafe impl GlobalAlloc for ExitOnFailure {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is that of `System`.
        check_allocation(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is that of `System`.
        check_allocation(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller's contract is that of `System`.
        check_allocation(unsafe { System.realloc(pointer, layout, new_size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is that of `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[inline]
fn check_allocation(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() {
        exit_out_of_memory();
    }
    pointer
}

#[cold]
fn exit_out_of_memory() {
    const MESSAGE: &str = "error: out of memory; raise the limit of the job, or give a lower --max-memory\n";
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    if IS_EXITING.swap(true, Ordering::Relaxed) {
        // Another thread is removing the temporary files, or this one failed again while it did.
        std::thread::sleep(std::time::Duration::from_secs(1));
        exit_with_failure();
    }
    // SAFETY: the pointer and the length are those of a string constant.
    unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
    asmodel_pipeline::atomic::abandon_without_waiting(exit_with_failure);
}

fn exit_with_failure() {
    // SAFETY: `_exit` takes no pointer, and runs no destructor that could allocate.
    unsafe { libc::_exit(1) }
}
