//! The whole experiment, run against games whose true values are known.

mod coverage;
mod world;

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Asset, Error, Goal, Imbalance};

use super::course::{Progress, or_usual};
use crate::evidence::Evidence;
use crate::evidence::rounds::pooled;
use crate::evidence::schedule::Rung;
use crate::experiment::{Design, Experiment};
use crate::questions::claims::{Claims, Verdict};
use crate::questions::trade::Trade;
use crate::questions::values::Values;
use crate::unit::Unit;
use world::{Nature, World};

fn games_in(evidence: &Evidence) -> u64 {
    2 * evidence.games.all_rounds().map(|round| round.pairs()).sum::<u64>()
}

fn values(world: &World, seed: u64, games: u64) -> Values {
    Values::new(&world.play(seed, games), None).unwrap()
}

fn precision(margin: f64) -> Goal {
    Goal::new(None, Some(margin))
}

fn warns(values: &Values, words: &str) -> bool {
    values.warnings.iter().any(|warning| warning.contains(words))
}

#[test]
fn the_adaptive_design_needs_fewer_games() {
    for (target, most) in [(None, 0.7), (Some(["C", "A"]), 0.5)] {
        // The games that a precision takes are in step with the variance that so many games leave.
        let [adaptive, uniform] = [Design::Adaptive, Design::Uniform].map(|design| {
            let world = World::new("chess1010", |experiment| {
                experiment.design = design;
                let difference =
                    |[first, second]: [&str; 2]| Imbalance::between(&experiment.rules, first, second).unwrap();
                experiment.targets = target.map(difference).into_iter().collect();
            });
            let variance = |seed| {
                let values = values(&world, seed, 8000);
                let wanted = if target.is_some() {
                    vec![values.differences["C-A"]]
                } else {
                    values.values.into_values().collect()
                };
                wanted.into_iter().map(|estimate| estimate.unwrap().variance()).fold(0.0, f64::max)
            };
            (0..4).map(variance).sum::<f64>()
        });
        println!("{target:?}: {:.2} of the games", adaptive / uniform);
        assert!(adaptive <= most * uniform, "{adaptive} against {uniform} for {target:?}");
    }
}

#[test]
fn settling_goes_on_while_a_wrong_first_guess_proves_itself_right() {
    let settling_rounds = |values: &Values| values.rounds.iter().filter(|round| round.settling).count();
    let world = World::new("chess", |experiment| experiment.priors.push((experiment.rules.kind('N').unwrap(), 9.0)));
    let deaf = values(&world, 1, 6000);
    assert!(settling_rounds(&deaf) <= 6 && deaf.settled, "{}", settling_rounds(&deaf));
    assert!((deaf.values["N"].unwrap().value - world.truth('N')).abs() < 0.3);

    let world = world.with(Nature { self_fulfilment: 0.6, ..Nature::default() });
    let swayed = values(&world, 1, 12_000);
    assert!(settling_rounds(&swayed) > 7 && swayed.settled, "{}", settling_rounds(&swayed));
    // The guess alone would pull the value up by 3.8. What is left of that goes on shrinking with the games.
    let mean_pull = |games| {
        let pull = |seed| values(&world, seed, games).values["N"].unwrap().value - world.truth('N');
        (1..=3).map(pull).sum::<f64>() / 3.0
    };
    let [pull, later_pull] = [12_000, 60_000].map(mean_pull);
    assert!(pull < 1.0 && later_pull.abs() < 0.6 * pull, "{pull} and then {later_pull}");
}

#[test]
fn where_material_decides_little_the_beliefs_stay_near_the_first_guesses() {
    let world = World::new("chess1010", |_| {}).with(Nature { faintness: 0.9, ..Nature::default() });
    for evidence in (0..12).map(|seed| world.play(seed, 1600)) {
        let rounds = evidence.games.rounds();
        for round in rounds {
            let mut changes = round.beliefs.iter().zip(&rounds[0].beliefs).map(|(now, first)| now.1 / first.1);
            assert!(changes.all(|change| (0.25..3.0).contains(&change)), "{:?}", round.beliefs);
        }
    }
}

#[test]
fn beliefs_that_the_games_never_bear_out_are_reported() {
    let mut evidence = World::new("chess", |_| {}).play(1, 2000);
    assert!(Values::new(&evidence, None).unwrap().settled);
    evidence.games.runs[0].iter_mut().for_each(|round| round.beliefs[1].1 *= 3.0);
    let values = Values::new(&evidence, None).unwrap();
    assert!(!values.settled && warns(&values, "still moving"), "{:?}", values.warnings);
}

#[test]
fn three_hundred_games_give_wide_intervals_that_are_marked() {
    for game in ["chess", "chess1010"] {
        let world = World::new(game, |_| {});
        for values in (0..10).map(|seed| values(&world, seed, 300)) {
            assert!(values.values.values().all(Option::is_some) && warns(&values, "provisional"), "{values:?}");
        }
    }
}

#[test]
fn values_that_do_not_add_up_are_reported_and_widen_the_intervals() {
    let [plain, quirky] = [0.0, 3.0].map(|two_knights| {
        values(&World::new("chess", |_| {}).with(Nature { two_knights, ..Nature::default() }), 2, 30_000)
    });
    assert!(plain.lack_of_fit.unwrap().p_value > 0.001 && quirky.lack_of_fit.unwrap().p_value < 0.001);
    assert!(plain.scatter.unwrap() < 0.2 && quirky.scatter.unwrap() > 0.25, "{:?}", [plain.scatter, quirky.scatter]);
    assert!(quirky.values["N"].unwrap().margin() > 1.2 * plain.values["N"].unwrap().margin());
}

#[test]
fn company_is_measured_and_leaves_the_values_as_they_are_in_the_array() {
    let world = World::new("chess1010", |_| {}).with(Nature { levelling: 0.3, discount: 0.08, ..Nature::default() });
    let runs: Vec<Values> = (0..8).map(|seed| values(&world, seed, 20_000)).collect();
    let mostly = |holds: &dyn Fn(&Values) -> bool| runs.iter().filter(|values| holds(values)).count() >= 6;
    for (name, truth) in [("levelling", 0.3), ("copies", -0.8)] {
        let found = |values: &Values| values.company[name].unwrap();
        assert!(mostly(&|values| !found(values).covers(0.0) && found(values).covers(truth)), "{name}");
    }
    assert!(mostly(&|values| values.by_adding["R"].unwrap().minus(values.by_removing["R"].unwrap()).covers(0.0)));
    assert!(mostly(&|values| values.values["R"].unwrap().covers(world.truth('R'))));
    assert!(mostly(&|values| values.lack_of_fit.as_ref().unwrap().p_value > 0.05 && values.warnings.is_empty()));
}

#[test]
fn the_large_imbalance_shows_what_the_outnumbered_lose_and_moves_no_value() {
    let [plain, crowded] = [0.0, 3.0].map(|crowding| {
        let world = World::new("chess", |_| {}).with(Nature { crowding, ..Nature::default() });
        let (evidence, rules) = (world.play(1, 30_000), &world.experiment.rules);
        let values = Values::new(&evidence, None).unwrap();
        for letter in ['N', 'R'] {
            let value = values.values[&letter.to_string()].unwrap();
            assert!((value.value - world.truth(letter)).abs() < 0.15, "{letter}: {value:?}");
        }
        let trade = Imbalance::between(rules, "2Q", "7N").unwrap();
        Trade::predicted(&evidence, &trade, None).unwrap().worth.unwrap()
    });
    // By their values alone the queens lead by 1.8, and crowding takes 3 from that.
    assert!((plain.value - 1.8).abs() < 1.0 && (crowded.value + 1.2).abs() < 1.0, "{plain:?} and {crowded:?}");
}

#[test]
fn the_test_of_fit_sees_a_term_that_the_model_lacks() {
    let rejections = |added_rook| {
        let world = World::new("chess", |_| {}).with(Nature { added_rook, ..Nature::default() });
        (0..10).filter(|&seed| values(&world, seed, 12_000).lack_of_fit.unwrap().p_value < 0.05).count()
    };
    let (false_alarms, found) = (rejections(0.0), rejections(0.75));
    assert!(false_alarms <= 2 && found >= 7, "{false_alarms} and {found} of 10");
}

#[test]
fn a_ladder_says_whether_the_values_have_stopped_moving() {
    let on_a_ladder = |flattens| {
        let world = World::new("chess", |experiment| experiment.has_ladder = true);
        values(&world.with(Nature { drift: 0.06, flattens, ..Nature::default() }), 1, 40_000)
    };
    let [flat, rising] = [true, false].map(on_a_ladder);
    assert_eq!(flat.still_moving, Some(Vec::new()));
    assert!(rising.still_moving.unwrap().contains(&"R".into()));
    let rooks: Vec<f64> = rising.rungs.iter().map(|rung| rung.values["R"].unwrap().value).collect();
    assert!(rooks.is_sorted() && rising.rungs[2].values == rising.values, "{rooks:?}");
}

#[test]
fn a_claim_that_deeper_play_could_overturn_depends_on_depth() {
    let claim = |first, second, within| {
        format!(
            "{{ text = '', test = {{ kind = 'even', first = '{first}', second = '{second}', within = {within} }} }}"
        )
    };
    // A rook and five pawns are 1 short of the queen, and gain 0.4 on her with each doubling.
    let claims = [claim("Q", "N", 0.5), claim("R", "B", 3.0), claim("Q", "R+5P", 0.3), claim("R", "B", 0.9)].join(", ");
    let rules = Rules::from_toml(&format!("format = 1\ninherits = 'chess'\nclaims = [{claims}]")).unwrap();
    let claims = Claims::new(&rules).unwrap();
    let world = World::of(claims.experiment().unwrap(), |_| {}).with(Nature { drift: 0.05, ..Nature::default() });
    let is_as_expected = |&seed: &u64| {
        let results = claims.judge(Some(&world.play(seed, 20_000)), 1).unwrap();
        let wordings: Vec<&str> = results.iter().map(|result| result.wording).collect();
        wordings == ["contradicted", "supported", "depends on depth", "undecided"]
            && results[2].verdict == Verdict::Undecided
    };
    // The last claim ends at the true value, so one interval in twenty decides it.
    assert!((1..=5).filter(is_as_expected).count() >= 4);
}

#[test]
fn a_precision_that_is_met_early_is_forecast_to_take_until_the_run_has_settled() {
    let mut forecasts = Vec::new();
    let evidence = World::new("chess", |_| {}).run(1, precision(50.0), &mut |news| {
        if let Progress::Forecast { games, .. } = news {
            forecasts.extend(games);
        }
    });
    // The run ends with the round in which it settles.
    let games = games_in(&evidence.unwrap());
    assert!(!forecasts.is_empty() && forecasts.iter().all(|forecast| (games - 200..=games).contains(forecast)));
}

#[test]
fn a_precision_that_is_out_of_reach_is_given_up() {
    let cause = |world: World, margin| match world.run(1, precision(margin), &mut |_| {}) {
        Err(Error::Inconclusive(cause)) => cause,
        _ => panic!("±{margin} was met"),
    };
    let rules = Rules::load("chess").unwrap().with_piece('X', "mfW").unwrap();
    let worthless = World::of(Experiment::new(&rules), |experiment| experiment.unit = Unit::parse(&rules, "X=1").ok());
    assert!(cause(worthless, 0.5).contains("stronger piece as the unit"));
    let erratic = World::new("chess", |_| {}).with(Nature { misfit: 0.5, ..Nature::default() });
    assert!(cause(erratic, 0.01).contains("stopped narrowing"));
}

#[test]
fn a_goal_with_no_limit_gets_the_usual_games() {
    assert_eq!([false, true].map(|has_deadline| or_usual(Goal::default(), has_deadline).games), [Some(3000), None]);
    assert_eq!(or_usual(precision(1.0), false).games, None);
}

#[test]
fn only_large_armies_get_broad_imbalances() {
    let most_pieces = |world: World| {
        let (evidence, rules) = (world.play(1, 360), &world.experiment.rules);
        let pieces = |row| {
            let surplus = evidence.parameters().imbalance(row);
            let kinds = rules.kinds().filter(|&kind| !rules.is_pawn(kind));
            kinds.map(|kind| surplus.get(Asset::Piece(kind)).abs()).sum::<i32>()
        };
        let sample = pooled(evidence.games.rounds(), Rung::Top);
        sample.cells.keys().map(|[row, _]| pieces(row)).max()
    };
    assert_eq!(most_pieces(World::new("chess1010", |_| {})), Some(4));
    assert!(most_pieces(World::with_many_pieces(|_| {})) > Some(12));
}
