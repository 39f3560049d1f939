"""A command's workers start early, and end with the measuring."""

import psutil
import pytest

import stylescape
from stylescape.pipeline import local


def workers():
    return [psutil.Process(pid) for pid in local.executor(1)._processes]


def test_they_are_up_before_the_job_and_gone_after_its_measuring(images):
    with local.one_job({"jobs": 1, "features": "hu"}):
        [worker] = workers()
        assert len(stylescape.extract(images, features="hu", jobs=1)) == 18
        assert not worker.is_running()


def test_they_end_when_the_command_fails_before_it_needs_them():
    with pytest.raises(KeyError), local.one_job({"jobs": 1}):
        [worker] = workers()
        raise KeyError
    assert not worker.is_running()
