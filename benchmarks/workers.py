"""Two workers beside one, with --jobs and on Dask. Timed by the clock: it needs two idle cores."""

from distributed import LocalCluster

from benchmarks.common import Figures, medians, report, run, with_ratios

RATIOS = {
    "ratio: speed of two jobs to one": ("seconds: one job", "seconds: two jobs"),
    "ratio: speed of one Dask worker to one job": ("seconds: one job", "seconds: one Dask worker"),
    "ratio: speed of two Dask workers to one": (
        "seconds: one Dask worker",
        "seconds: two Dask workers",
    ),
}


def seconds(*flags: str) -> float:
    return float(run("paper", "--series", "4", "--db", "none", *flags).output["seconds"])


def on_dask(workers: int) -> float:
    with LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        return seconds("--cluster", cluster.scheduler_address)


def one_round() -> Figures:
    return {
        "seconds: one job": seconds(),
        "seconds: two jobs": seconds("--jobs", "2"),
        "seconds: one Dask worker": on_dask(1),
        "seconds: two Dask workers": on_dask(2),
    }


if __name__ == "__main__":
    report(with_ratios(medians(one_round), RATIOS))
