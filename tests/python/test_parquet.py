"""Other tools read a run folder without help."""

import random
import subprocess
import time

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def rows(folder, table):
    order = "game_id" if table == "games" else "game_id, ply"
    return duckdb.execute(f"SELECT * FROM read_parquet(?) ORDER BY {order}", [f"{folder}/{table}/*.parquet"]).fetchall()


@pytest.mark.parametrize("command", ["selfplay grand", "values crazyhouse", "selfplay bughouse"])
def test_one_seed_gives_the_same_rows_on_one_thread_and_on_two(program, tmp_path, command):
    for threads in (1, 2):
        program.run(f"{command} --games 160 --nodes 100 --seed 5 --threads {threads} --out", tmp_path / str(threads))
    for table in ("games", "positions"):
        assert rows(tmp_path / "1", table) == rows(tmp_path / "2", table) != []


def test_a_run_killed_again_and_again_ends_as_an_unbroken_one(program, tmp_path):
    line, folder, chance = "values chess --games 1600 --nodes 40 --seed 2 --out", tmp_path / "killed", random.Random(1)
    program.run("values chess --games 2 --nodes 40 --seed 2 --out", folder)
    for _ in range(20):
        with subprocess.Popen(
            program.command(line, folder), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as run:
            time.sleep(chance.uniform(0.01, 0.5))
            run.kill()
        games, positions = f"'{folder}/games/*.parquet'", f"'{folder}/positions/*.parquet'"
        stored = f"SELECT game_id, count(*) AS plies FROM {positions} GROUP BY 1"
        assert duckdb.sql(f"SELECT game_id, plies FROM {games} EXCEPT {stored}").fetchall() == []
        assert duckdb.sql(f"SELECT pair_id FROM {games} GROUP BY 1 HAVING count(*) != 2").fetchall() == []
    assert program.run(line, folder)["values"] == program.run(line, tmp_path / "unbroken")["values"]
    for table in ("games", "positions"):
        assert rows(folder, table) == rows(tmp_path / "unbroken", table)


def test_pyarrow_and_duckdb_agree_with_the_summary(program, tmp_path):
    summary = program.run("selfplay chess1010 --games 30 --nodes 100 --seed 1 --out", tmp_path)
    games, positions = pq.read_table(tmp_path / "games"), pq.read_table(tmp_path / "positions")
    assert (games.num_rows, positions.num_rows) == (summary["games"], summary["positions"])
    assert games.schema.field("moves").type.value_type == pa.string()
    assert positions.schema.field("key").type == pa.uint64()

    score, mismatches, white_pawns = duckdb.sql(f"""
        SELECT (SELECT avg((result + 1) / 2) FROM '{tmp_path}/games/*.parquet'),
               count(*) FILTER (p.move != g.moves[p.ply + 1] OR p.result != g.result
                                OR p.ply = 0 AND p.fen != g.start_fen),
               max(p.white_p)
        FROM '{tmp_path}/positions/*.parquet' p JOIN '{tmp_path}/games/*.parquet' g USING (game_id)
    """).fetchall()[0]
    assert (score, mismatches, white_pawns) == (pytest.approx(summary["white_score"]), 0, 10)


def test_scores_are_for_white(program, tmp_path):
    program.run("selfplay chess --games 40 --nodes 200 --seed 1 --out", tmp_path)
    query = f"SELECT corr(sign(score), result) FROM '{tmp_path}/positions/*.parquet' WHERE ply > 60 AND ply % 2 = ?"
    assert all(duckdb.execute(query, [side]).fetchall()[0][0] > 0.4 for side in (0, 1))


def test_memory_does_not_grow_with_the_games(program, tmp_path):
    small, large = (
        program.measure(
            f"selfplay chess1010 --games {games} --nodes 20 --threads 2 --seed 1 --out", tmp_path / str(games)
        )[1]
        for games in (1000, 10_000)
    )
    print(f"peak memory: {small:.0f} MB for 1,000 games, {large:.0f} MB for 10,000")
    # The allocator's high-water mark creeps up a little; keeping the games would take hundreds of MB.
    assert large < min(200, small + 12)
