"""What the comparison with Moses on small_parallel_enja needs. Its figures are in `published.toml`."""


def with_moses_words(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Moses tells the training set's one half-width 12 from １２, and our normal form would not. It gets a mark."""
    return [(japanese.replace(" 12 ", " 12_ "), english) for japanese, english in pairs]
