"""Reads a run folder as a user would, with DuckDB."""

import duckdb


def assert_same_rows(folder, other):
    for table in ("games", "positions"):
        ours, theirs = (f"SELECT * FROM '{each}/{table}/*.parquet'" for each in (folder, other))
        for first, second in ((ours, theirs), (theirs, ours)):
            assert duckdb.sql(f"SELECT count(*) FROM ({first} EXCEPT ALL {second})").fetchall() == [(0,)], table
    assert whole_games(folder) > 0


def whole_games(folder):
    """The number of games, each of which must be there once, with its twin and all its positions."""
    games, positions = f"'{folder}/games/*.parquet'", f"'{folder}/positions/*.parquet'"
    stored = f"SELECT game_id, count(*) AS plies FROM {positions} GROUP BY 1"
    assert duckdb.sql(f"SELECT game_id, plies FROM {games} EXCEPT {stored}").fetchall() == []
    assert duckdb.sql(f"SELECT pair_id FROM {games} GROUP BY 1 HAVING count(*) != 2").fetchall() == []
    return duckdb.sql(f"SELECT count(*) FROM {games}").fetchall()[0][0]
