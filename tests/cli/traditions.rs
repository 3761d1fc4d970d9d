//! Games from other traditions, through the commands.

use std::collections::BTreeSet;

use crate::support::Sandbox;

#[test]
fn each_pair_of_chess960_has_an_array_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.text("selfplay chess960 --games 12 --nodes 20 --seed 1 --out run");
    let back_rank = |fen: &str| fen.split('/').next().unwrap().to_owned();
    let ranks: Vec<String> = sandbox.games("run").iter().map(|game| back_rank(&game.start_fen)).collect();
    assert!(ranks.iter().collect::<BTreeSet<_>>().len() >= 5, "{ranks:?}");
    for rank in &ranks {
        let files = |letter| rank.match_indices(letter).map(|(file, _)| file).collect::<Vec<_>>();
        let (rooks, bishops, king) = (files('r'), files('b'), files('k')[0]);
        assert!(rooks[0] < king && king < rooks[1] && (bishops[0] + bishops[1]) % 2 == 1, "{rank}");
    }
    assert_eq!(sandbox.json("verify run")["games"], 12);
}

#[test]
fn a_promoted_piece_can_be_traded_but_not_held() {
    let sandbox = Sandbox::new();
    sandbox.text("trade minishogi G++P R --games 12 --nodes 20 --seed 1 --out run");
    assert!(sandbox.games("run").iter().any(|game| game.start_fen.contains("+P")));
    sandbox.refuses("trade minishogi +P@ G", &["`+P@`", "P in hand"]);
}

#[test]
fn an_ini_section_with_no_parent_and_no_pieces_is_told_so() {
    let sandbox = Sandbox::new();
    sandbox.write("variants.ini", "[lonely]\nmaxRank = 6\n");
    sandbox.refuses("show variants.ini:lonely", &["no pieces", "[lonely:chess]"]);
}

#[test]
fn a_piece_whose_second_copy_brings_a_pair_is_measured_by_single_copies() {
    let sandbox = Sandbox::new();
    sandbox.text("values makruk --for M --games 760 --nodes 20 --seed 1 --out run");
    let games = sandbox.games("run");
    let aimed: Vec<_> = games.iter().filter(|game| game.round > 2 && game.purpose == "precision").collect();
    let doubled = aimed.iter().filter(|game| game.imbalance.contains("2M")).count();
    assert!(aimed.len() > 100 && 2 * doubled < aimed.len(), "{doubled} of {}", aimed.len());
}
