//! The result of `values`, for reading.

use std::collections::BTreeMap;

use pawnbroker_analysis::{Estimates, Values};
use pawnbroker_engine::Rules;
use pawnbroker_requests::values::{Context, Findings};

use super::answer::answer;
use crate::output::{estimate, game_counts, listed, percentage, range, table, warnings};

/// A margin is wide beyond this share of the strongest piece's value.
const WIDE: f64 = 0.05;
/// A shorter run has few games on its top rung.
const FEWEST_GAMES_ADVISED: u64 = 3000;

fn entry(estimates: &Estimates, key: &str) -> String {
    estimate(estimates.get(key).copied().flatten())
}

fn named(rules: &Rules, letter: &str) -> String {
    format!("{letter} {}", rules.kind_named(letter).map_or("", |kind| rules.piece_name(kind)))
}

pub(super) fn values(rules: &Rules, findings: &Findings, context: Option<Context>) -> String {
    let values = &findings.values;
    let mut parts = Vec::new();
    if values.values.values().all(Option::is_some) {
        parts.push(format!("{}\n{}", answer(rules, findings), warnings(&values.warnings)));
        parts.extend(findings.by.as_ref().zip(context).map(|(by, context)| in_context(rules, values, by, context)));
        parts.extend([pieces(rules, values) + &depth(values), differences(values) + &trades(values)]);
    } else {
        parts.push(format!("No value can be given at {}.\n{}", values.unit, warnings(&values.warnings)));
    }
    let up_to = if values.rungs.len() > 1 { "up to " } else { "" };
    let player = match &values.engine {
        Some(engine) => format!("played by {} at {up_to}{}", engine.name, engine.budget),
        None => format!("played by the `{}` player at {up_to}{} nodes", values.player, values.nodes),
    };
    let settings = format!("{}, {player} a move, seed {}. Brackets are 95% intervals.\n", rules.title(), values.seed);
    parts.push(settings + &game_counts(&values.counts) + &basis(values) + &narrowing(findings));
    parts.join("\n")
}

fn in_context(rules: &Rules, values: &Values, by: &BTreeMap<String, Estimates>, context: Context) -> String {
    let mut levels: Vec<(&String, &Estimates)> = by.iter().collect();
    let title = match context {
        Context::PawnFile => "on file",
        Context::PawnCount => "with pawns",
        Context::Copies => "extra copies",
        Context::Phase => "from the",
    };
    levels.sort_by_key(|(level, _)| (level.len(), *level == "endgame"));
    let letters = values.order.iter().rev().filter(|&letter| by.values().any(|level| level.contains_key(letter)));
    let header: Vec<String> =
        [title.into()].into_iter().chain(letters.clone().map(|letter| named(rules, letter))).collect();
    let row = |(level, estimates): (&String, _)| {
        [level.clone()].into_iter().chain(letters.clone().map(|letter| entry(estimates, letter))).collect()
    };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    table(&format!("<{}", ">".repeat(header.len() - 1)), &header, levels.into_iter().map(row))
}

/// The budget that the values are for, and whether they have stopped moving.
fn depth(values: &Values) -> String {
    let [.., middle, top] = &values.rungs[..] else {
        return match values.deeper_play.values().all(Option::is_some) {
            true => "In deeper play: where each value is likely to lie if the engine searched 16 times as much.\n",
            false if values.method > 1 => "There are too few games to tell how deeper play would change the values.\n",
            false => "",
        }
        .into();
    };
    let reached = top.depth.map(|depth| format!(", which reach a mean depth of {depth:.1}")).unwrap_or_default();
    let trend = match values.still_moving.as_deref() {
        None => "There are too few games to tell whether they have stopped moving.".into(),
        Some([]) => format!("None has clearly moved since {}.", middle.nodes),
        Some(moving) => {
            format!("Still moving since {}: {}. A larger --up-to follows them further.", middle.nodes, listed(moving))
        }
    };
    format!("The values are for {} nodes a move{reached}. {trend}\n", top.nodes)
}

/// What it would take to narrow intervals that are wide.
fn narrowing(Findings { values, folder, by, .. }: &Findings) -> String {
    let known = values.values.values().flatten();
    let strongest = known.clone().map(|value| value.value).fold(0.0, f64::max);
    let is_wide = known.clone().any(|value| value.margin() > WIDE * strongest);
    if !is_wide || values.rungs.len() < 2 || values.seeds.len() > 1 || by.is_some() {
        return String::new();
    }
    let games = (4 * values.counts.games).max(FEWEST_GAMES_ADVISED);
    format!("\nFor intervals about half as wide or less, go on with `values --out {folder} --games {games}`.")
}

/// Which games the values rest on.
fn basis(values: &Values) -> String {
    let settling = values.rounds.iter().rfind(|round| round.settling).map_or(0, |round| round.games);
    let when = match values.settled {
        false => "are too few for the engine's beliefs to settle, so the values are provisional".into(),
        true if values.seeds.len() > 1 => "came after their runs had settled".into(),
        true if values.method == 1 || values.believed.is_empty() => format!("came after the first {settling}"),
        true => format!("bear out what the engine believed after the first {settling}, which let it settle"),
    };
    let shallow = match values.shallow_games {
        0 => String::new(),
        games => format!("\nAnother {games} were played with less search, to see how the values move with depth."),
    };
    format!("The {} games counted {when}.{shallow}", values.counted_games)
}

fn pieces(rules: &Rules, values: &Values) -> String {
    let published = values.published.as_ref();
    let lowest = values.rungs.first().filter(|_| values.rungs.len() > 1);
    let other_budget = lowest.map_or("in deeper play".into(), |rung| format!("at {} nodes", rung.nodes));
    let row = |letter: &String| {
        let character = letter.parse().unwrap_or_default();
        vec![
            named(rules, letter),
            entry(&values.values, letter),
            lowest.map_or_else(|| range(values.deeper_play[letter]), |rung| entry(&rung.values, letter)),
            entry(&values.in_hand, letter),
            published
                .and_then(|published| published.values.get(&character))
                .map(|value| format!("{value:.2}"))
                .unwrap_or_default(),
            entry(&values.in_pawns, letter),
        ]
    };
    let header = ["piece", &format!("at {}", values.unit), &other_budget, "in hand", "published", "in pawns"];
    let mut text = table("<>>>>>", &header, values.order.iter().rev().map(row));
    text.extend(published.map(|published| format!("Published: {}.\n", published.source)));
    let is_pawn = |letter: &String| rules.kind_named(letter).is_some_and(|kind| rules.is_pawn(kind));
    if values.order.iter().any(is_pawn) && values.in_pawns.values().all(Option::is_none) {
        text += "The pawn's own effect is not clearly positive, so no values are given in pawns.\n";
    }
    text
}

fn differences(values: &Values) -> String {
    let keys = values.order.windows(2).rev().map(|pair| format!("{}-{}", pair[1], pair[0]));
    let mut rows: Vec<_> = keys.map(|key| vec![key.clone(), entry(&values.differences, &key)]).collect();
    let published_pair = values
        .published
        .as_ref()
        .and_then(|published| published.bishop_pair)
        .map(|value| format!("published {value:.2}"));
    rows.extend(
        values
            .bishop_pair
            .map(|pair| vec!["bishop pair".into(), estimate(Some(pair)), published_pair.unwrap_or_default()]),
    );
    rows.extend(values.other_pairs.iter().map(|(letter, &pair)| vec![format!("pair of {letter}"), estimate(pair)]));
    let company = |name| values.company.get(name).copied().flatten();
    let others = [
        ("tempo", values.tempo, ""),
        ("castling", values.castling, ""),
        ("army gap", values.army_gap, "the lead of the army that the start gives to White"),
        ("freed promotion", values.freed_promotion, "being free to promote to a stronger piece"),
        ("levelling", company("levelling"), "what the strongest piece loses for each further weak enemy"),
        ("further copy", company("copies"), "what it adds beyond the copy before it"),
        ("outnumbered", company("outnumbered"), "what two of them lose for each enemy beyond two"),
    ];
    let measured = others.into_iter().filter(|(_, value, _)| value.is_some());
    rows.extend(measured.map(|(name, value, meaning)| vec![name.into(), estimate(value), meaning.into()]));
    rows.push(vec![
        "first move".into(),
        estimate(values.first_move),
        format!("White scores {}", percentage(values.first_move_score)),
    ]);
    table("<><", &["difference", &format!("at {}", values.unit), ""], rows)
}

/// The trades that are nearest to even, and any imbalance whose values clearly do not add up.
fn trades(values: &Values) -> String {
    let nearest = values.even_trades.chunk_by(|a, b| a.shape == b.shape).map(|trades| trades[0].trade.as_str());
    let nearest: Vec<&str> = nearest.collect();
    let mut text = if nearest.is_empty() { String::new() } else { format!("About even: {}\n", nearest.join(", ")) };
    for misfit in values.lack_of_fit.iter().flat_map(|lack| &lack.worst).filter(|misfit| misfit.significant) {
        text += &format!(
            "Values do not quite add up: {} scores {}, where they predict {:.1}%.{}\n",
            misfit.imbalance,
            percentage(misfit.score),
            100.0 * misfit.predicted,
            if values.scatter.is_some() { " The intervals allow for that." } else { "" },
        );
    }
    for pattern in values.lack_of_fit.iter().flat_map(|lack| &lack.patterns).filter(|pattern| pattern.significant) {
        let way = if pattern.z > 0.0 { "better" } else { "worse" };
        text += &format!("The games go {way} than the values predict for {}.\n", pattern.name);
    }
    text
}

pub fn sweep(runs: &[&Values], drift: &Estimates) -> String {
    let titles = runs.iter().map(|run| format!("{} nodes", run.nodes));
    let header: Vec<String> =
        [format!("at {}", runs[0].unit)].into_iter().chain(titles).chain(["last less first".into()]).collect();
    let row = |name: &str, cell: &dyn Fn(&Values) -> String, last: String| {
        [name.into()].into_iter().chain(runs.iter().copied().map(cell)).chain([last]).collect()
    };
    let mut rows: Vec<Vec<String>> = runs[0]
        .order
        .iter()
        .rev()
        .map(|letter| row(letter, &|run| entry(&run.values, letter), entry(drift, letter)))
        .collect();
    rows.push(row("score for 1", &|run| percentage(run.score_per_unit), String::new()));
    rows.push(row(
        "games",
        &|run| format!("{}{}", run.counts.games, if run.settled { "" } else { ", provisional" }),
        String::new(),
    ));
    rows.push(row("draws", &|run| run.counts.draws.to_string(), String::new()));
    table(&format!("<{}", ">".repeat(runs.len() + 1)), &header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
}
