"""Programs that ask a compiler what each call means, and write it as truth for `bench.accuracy`."""
