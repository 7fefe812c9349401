"""How many compilers to run at once. In a container, the host's cores and memory are no guide."""

import math
import os
from pathlib import Path

BYTES_PER_JOB = 2**30  # most units take less, and the largest two 1.3 GB


def limits(cgroups: Path, *names: str) -> list[list[int]]:
    """The numbers in each of these files that exists. "max" and -1 mean no limit."""
    files = [cgroups / name for name in names if (cgroups / name).exists()]
    contents = (file.read_text().split() for file in files)
    return [list(map(int, words)) for words in contents if words[0].isdigit()]


def job_count(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    if jobs := os.environ.get("MAX_JOBS"):
        return int(jobs)
    # Each limit has one spelling in version 2 of cgroups, and another in version 1.
    quotas = limits(cgroups, "cpu.max")
    for (quota,) in limits(cgroups, "cpu/cpu.cfs_quota_us"):
        quotas.append([quota, *limits(cgroups, "cpu/cpu.cfs_period_us")[0]])
    cores = [len(os.sched_getaffinity(0)), *(math.ceil(quota / period) for quota, period in quotas)]

    _, _, rest = Path("/proc/meminfo").read_text().partition("MemAvailable:")
    memory = [int(rest.split()[0]) * 1024]
    memory += [size for (size,) in limits(cgroups, "memory.max", "memory/memory.limit_in_bytes")]
    return max(1, min(*cores, min(memory) // BYTES_PER_JOB))
