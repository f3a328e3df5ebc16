//! Keeping a host small. glibc holds on to freed memory unless told otherwise; the allocators of
//! other systems give it back by themselves.

/// A save's thread gets no heap of its own, and a snapshot's memory goes back when it is freed.
pub fn keep_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set numbers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it releases only pages that hold no allocation.
    unsafe {
        libc::malloc_trim(0);
    }
}
