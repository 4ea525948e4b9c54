//! The memory budget.

use sysinfo::{MemoryRefreshKind, System};

/// The memory that a call may use. The default is unlimited.
///
/// A budget is an option: it can make a phase use a leaner algorithm, and so change its result. The memory that
/// happens to be free is not an option, and can only cause a run to be refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct MemoryBudget {
    /// The memory to stay within, such as 500M or 8G [default: the limit of the job, if it has one]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Eigensolver")]
    max_memory: Option<u64>,
}

impl MemoryBudget {
    /// A budget of `max_memory` bytes, or an unlimited one.
    pub const fn new(max_memory: Option<u64>) -> Self {
        Self { max_memory }
    }

    /// Lowers the budget to the limits of the process. Call this once, before the first phase: the result depends
    /// on what the process has mapped.
    pub fn resolve(self) -> Self {
        Self::new(self.max_memory.into_iter().chain(crate::process::read_memory_limit()).min())
    }

    /// The budget in bytes, unless it is unlimited.
    pub const fn limit(self) -> Option<u64> {
        self.max_memory
    }

    /// The budget in bytes or, if it is unlimited, the [`available_memory`].
    pub fn limit_or_available(self) -> u64 {
        self.max_memory.unwrap_or_else(available_memory)
    }
}

/// The bytes that this process can allocate without swapping or exceeding its container's limit.
pub fn available_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    // A container's usage includes its reclaimable file cache, so only its limit and resident memory count.
    system.cgroup_limits().map_or(free, |limits| free.min(limits.total_memory.saturating_sub(limits.rss)))
}

/// A bare number is refused: programs differ on whether it counts bytes, megabytes or gigabytes.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    let has_unit = text.trim().ends_with(char::is_alphabetic);
    let bytes = parse_size::parse_size(text.trim()).ok().filter(|&bytes| has_unit && bytes > 0);
    bytes.ok_or("expected a size with its unit, such as 500M or 8G")
}
