//! Keeping a long-lived process small. glibc holds on to freed memory unless told otherwise; the allocators of
//! other systems give it back by themselves.

/// No thread gets a heap of its own, and large blocks go back when they are freed. It must be called
/// before any other thread runs.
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
