//! Leaf counts against independent references.

use pawnbroker_engine::{Position, Rules};

#[test]
fn every_row_of_the_table_holds() {
    let mut rows = 0;
    for row in include_str!("data/perft.tsv").lines().skip(1) {
        let [game, fen, depth, nodes, _, covers] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row {row}")
        };
        let position = Position::from_fen(&Rules::load(game).unwrap(), fen).unwrap();
        let (depth, nodes): (u8, u64) = (depth.parse().unwrap(), nodes.parse().unwrap());
        assert_eq!(position.perft(depth), nodes, "{game}: {covers}");
        if nodes < 1_000_000 {
            assert_eq!(position.perft_listing(depth), nodes, "{game}: {covers}");
        }
        rows += 1;
    }
    assert!(rows > 100);
}
