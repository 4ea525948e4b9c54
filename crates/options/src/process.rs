//! The limits on memory that a process was started under: its control group's, as SLURM and containers set it, and
//! those of `ulimit`. Only Linux shows them; elsewhere there are none.

use std::fs;
use std::path::Path;

/// Address space that is mapped and not resident (code, stacks, the allocator's reserve) counts against `ulimit -v`.
/// It is rounded up to a multiple of this, so that like runs get the same budget.
const RESERVE_STEP: u64 = 64 << 20;
/// The lines of `/proc/self/limits` for `ulimit -v` and `-d`, each with the line of `status` that counts against it.
const ULIMITS: [(&str, &str); 2] = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
/// faer's assumption where the system does not give the size of the last cache level.
const DEFAULT_CACHE_BYTES: u64 = 2 << 20;
/// Version 1 of control groups writes "no limit" as a number near 2⁶³.
const NO_LIMIT: u64 = 1 << 62;

/// The lowest of the process's limits, in bytes.
pub(crate) fn read_memory_limit() -> Option<u64> {
    read_limit_under(Path::new("/"))
}

/// The peak resident memory of this process, in bytes.
pub fn read_peak_memory() -> Option<u64> {
    Some(read_number(Path::new("/proc/self/status"), "VmHWM:")? << 10)
}

/// Whether `ulimit -v` applies.
pub fn is_address_space_limited() -> bool {
    read_number(Path::new("/proc/self/limits"), "Max address space").is_some()
}

/// The number of worker threads to start when `requested` ones, or 0 for one per core, are asked for.
///
/// Under `ulimit -v` or `-d`, it is at most the number whose buffers the memory budget has left space for. Results
/// do not depend on it.
pub fn limit_thread_count(requested: usize) -> usize {
    let limits = ULIMITS.iter().filter_map(|(name, _)| read_number(Path::new("/proc/self/limits"), name));
    let max_count = limits.min().map(|limit| ThreadBuffers::new(Path::new("/"), limit).worker_count);
    max_count.map_or(requested, |max_count| if requested == 0 { max_count } else { requested.min(max_count) })
}

/// The buffers of faer's matrix product. Each thread that multiplies maps twice the size of the last cache level.
/// Little of that becomes resident, but all of it counts against `ulimit`.
struct ThreadBuffers {
    worker_count: usize,
    /// The size of all buffers, the main thread's included.
    bytes: u64,
}

impl ThreadBuffers {
    /// As many as take a third of `limit`, with at least one worker and at most one per core.
    fn new(root: &Path, limit: u64) -> Self {
        let cache = fs::read_to_string(root.join("sys/devices/system/cpu/cpu0/cache/index3/size"))
            .unwrap_or_default();
        let buffer_bytes = 2 * cache
            .trim()
            .trim_end_matches('K')
            .parse()
            .map_or(DEFAULT_CACHE_BYTES, |kilobytes: u64| kilobytes.max(1) << 10);
        let core_count = std::thread::available_parallelism().map_or(1, usize::from);
        let worker_count = ((limit / 3 / buffer_bytes) as usize).saturating_sub(1).clamp(1, core_count);
        Self { worker_count, bytes: (worker_count as u64 + 1) * buffer_bytes }
    }
}

fn read_limit_under(root: &Path) -> Option<u64> {
    let process = root.join("proc/self");
    let kilobytes = |key| read_number(&process.join("status"), key).unwrap_or(0) << 10;
    let read_ulimit =
        |&(name, mapped): &(&str, &'static str)| {
            let limit = read_number(&process.join("limits"), name)?;
            let reserve = kilobytes(mapped).saturating_sub(kilobytes("VmRSS:")) + RESERVE_STEP / 2;
            Some(limit.saturating_sub(
                reserve.next_multiple_of(RESERVE_STEP) + ThreadBuffers::new(root, limit).bytes,
            ))
        };
    let groups = fs::read_to_string(process.join("cgroup")).unwrap_or_default();
    let cgroup_limits =
        groups.lines().filter_map(|line| read_cgroup_limit(&root.join("sys/fs/cgroup"), line));
    cgroup_limits.chain(ULIMITS.iter().filter_map(read_ulimit)).min()
}

/// The lowest limit of the group on one line of `/proc/self/cgroup` and of the groups above it (cgroups(7)).
fn read_cgroup_limit(mount: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (mount, files): (_, &[_]) = match controllers {
        "" => (mount.to_owned(), &["memory.max", "memory.high"]),
        _ if controllers.split(',').any(|name| name == "memory") => {
            (mount.join("memory"), &["memory.limit_in_bytes"])
        }
        _ => return None,
    };
    let directories = Path::new(group.trim_start_matches('/')).ancestors().map(|group| mount.join(group));
    let paths = directories.flat_map(|directory| files.iter().map(move |file| directory.join(file)));
    paths.filter_map(|path| read_number(&path, "")).filter(|&limit| limit < NO_LIMIT).min()
}

/// The number that follows `key` at the start of a line. `max` and `unlimited` are none.
fn read_number(path: &Path, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_limit_from(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        read_limit_under(root.path())
    }

    #[test]
    fn the_read_limit_from_a_slurm_job_applies_to_its_steps() {
        let version_2 = [
            ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
            ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.max", "500000000\n"),
            ("sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"),
            ("sys/fs/cgroup/slurm/memory.max", "9000000000\n"),
        ];
        assert_eq!(read_limit_from(&version_2), Some(500_000_000));
        assert_eq!(read_limit_from(&version_2[..2]), None);
        let version_1 = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "700000000\n"),
        ];
        assert_eq!(read_limit_from(&version_1), Some(700_000_000));
        assert_eq!(read_limit_from(&version_1[..2]), None);
    }

    #[test]
    fn a_limit_on_address_space_excludes_mapped_memory_and_thread_buffers() {
        let limits =
            "Max data size  unlimited  unlimited  bytes\nMax address space  1073741824  unlimited  bytes\n";
        let files = [
            ("proc/self/limits", limits),
            ("proc/self/status", "VmSize:\t 90000 kB\nVmRSS:\t 10000 kB\n"),
            ("sys/devices/system/cpu/cpu0/cache/index3/size", "65536K\n"),
        ];
        assert_eq!(read_limit_from(&files), Some((1024 - 128 - 2 * 128) << 20));
    }
}
