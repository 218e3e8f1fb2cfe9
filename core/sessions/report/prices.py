"""Cost, in units of one uncached input token. Vendors' prices differ, but their ratios are close to these."""

from tokendiet.core.plugins.transcripts import Usage

CACHE_READ = 0.1
CACHE_WRITE = 1.25
OUTPUT = 5.0


def cost(usage: Usage) -> float:
    return usage.fresh + usage.cache_read * CACHE_READ + usage.cache_write * CACHE_WRITE + usage.output * OUTPUT


def new_token_rate(usage: Usage) -> float:
    """What a model call paid for each token that was not in the cache."""
    uncached = usage.fresh + usage.cache_write
    return (usage.fresh + usage.cache_write * CACHE_WRITE) / uncached if uncached else CACHE_READ


def leading_rate(usage: Usage, tokens: float) -> float:
    """What a model call paid on average for its first `tokens`. A cache holds a request's beginning."""
    cached = min(1.0, usage.cache_read / tokens) if tokens else 0.0
    return cached * CACHE_READ + (1 - cached) * new_token_rate(usage)
