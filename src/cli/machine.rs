//! The memory and the cores that this process may use.

use puzzlec::wording::grouped;
use std::fs;
use std::num::NonZero;
use std::path::Path;

/// The address space that a thread may reserve, for its stack and its allocator.
const THREAD_SPACE: u64 = 256 << 20;

/// A limit is `None` where the system does not tell it.
pub struct Machine {
    /// From `ulimit -v`.
    address_space: Option<u64>,
    /// What is free now, or what the control group allows.
    memory: Option<u64>,
}

impl Machine {
    pub fn inspect() -> Self {
        let free = figure("/proc/meminfo", "MemAvailable:").map(|kibibytes| kibibytes << 10);
        let limits = free.into_iter().chain(control_group_limit());
        Self { address_space: figure("/proc/self/limits", "Max address space"), memory: limits.min() }
    }

    /// The resident bytes at which to stop, so as not to be killed. A table that grows briefly needs address space
    /// for both its old size and its new.
    pub fn usable_memory(&self) -> Option<u64> {
        self.memory.map(|bytes| bytes / 10 * 9).into_iter().chain(self.address_space.map(|bytes| bytes / 4 * 3)).min()
    }

    pub fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.address_space.map_or(cores, |bytes| cores.min((bytes / THREAD_SPACE).max(1) as usize))
    }
}

pub fn resident_memory() -> Option<u64> {
    memory_stats::memory_stats().map(|usage| usage.physical_mem as u64)
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", grouped(bytes >> 20))
}

/// The tightest limit on this process's control group or those above it, as containers and batch systems set.
fn control_group_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    // The first version of the interface has a tree for each resource, and the second has one for all.
    let versions = [(":memory:/", "memory/", "memory.limit_in_bytes"), ("0::/", "", "memory.max")];
    let (group, tree, file) = versions.into_iter().find_map(|(label, tree, file)| {
        Some((groups.lines().find_map(|line| line.split_once(label))?.1, tree, file))
    })?;
    let limit = |group: &Path| figure(&format!("/sys/fs/cgroup/{tree}{}/{file}", group.display()), "");
    Path::new(group).ancestors().filter_map(limit).min()
}

/// The number that follows `label` at the start of a line.
fn figure(path: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}
