//! The whole experiment, run against games whose true values are known.

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Arrays, Asset, Imbalance, Phase, Run};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::*;
use crate::fit::{Z95, sigmoid};
use crate::{Estimate, Values};

/// None of these is near the engine's first guesses or any published table.
const TRUTH: [(char, f64); 7] = [('P', 0.8), ('N', 2.6), ('B', 4.1), ('R', 5.0), ('A', 8.9), ('C', 8.3), ('Q', 10.0)];
const PAIR: f64 = 0.6;
const LOGITS_PER_UNIT: f64 = 0.35;

struct World {
    experiment: Experiment,
    arrays: Arrays,
    manifest: pawnbroker_selfplay::Manifest,
}

fn truth(letter: char) -> f64 {
    TRUTH.iter().find(|piece| piece.0 == letter).unwrap().1
}

impl World {
    fn new(game: &str, change: impl FnOnce(&mut Experiment)) -> World {
        let rules = Rules::load(game).unwrap();
        let mut experiment = Experiment { unit: Some(Unit::parse(&rules, "Q=10").unwrap()), ..Experiment::new(&rules) };
        change(&mut experiment);
        let arrays = Arrays::new(&rules, None, Phase::Opening);
        let settings = experiment.run_settings(&Strategy::new(&experiment, &arrays).unwrap(), Goal::default());
        let run = Run::open(tempfile::tempdir().unwrap().path(), &settings, &mut |_| {}).unwrap();
        World { experiment, arrays, manifest: run.folder().manifest().clone() }
    }

    fn run(&self, seed: u64, goal: Goal, quirk: impl Fn(&Imbalance) -> f64) -> Evidence {
        self.run_reporting(seed, goal, quirk, &mut |_| {})
    }

    /// Twins share their luck half of the time, and games are often drawn. `quirk` adds what values do not explain.
    fn run_reporting(
        &self,
        seed: u64,
        goal: Goal,
        quirk: impl Fn(&Imbalance) -> f64,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Evidence {
        let (rules, mut random) = (&self.experiment.rules, Random::seed_from_u64(seed));
        let mut strategy = Strategy::new(&self.experiment, &self.arrays).unwrap();
        let mut evidence = Evidence::new(self.manifest.clone(), strategy.parameters.clone());
        evidence.manifest.seed = seed;
        let worth = |asset| if let Asset::Piece(kind) = asset { truth(rules.letter(kind)) } else { PAIR };
        let mut arena = |round, pairs: Range<u64>, plan: &Round, evidence: &mut Evidence| {
            for (imbalance, _) in &plan.pairs[..(pairs.end - pairs.start) as usize] {
                let lead = quirk(imbalance)
                    + imbalance.terms().map(|(asset, count)| worth(asset) * f64::from(count)).sum::<f64>();
                let luck: f64 = random.random();
                let lucks = [luck, if random.random() { luck } else { random.random() }];
                let [first, second] = [(0.1, lucks[0]), (-0.1, lucks[1])].map(|(first_move, luck)| {
                    let expected = sigmoid(LOGITS_PER_UNIT * lead + first_move);
                    let half_draws = 0.5 * expected * (1.0 - expected);
                    (f64::from(luck < expected - half_draws) + f64::from(luck < expected + half_draws)) / 2.0
                });
                let row = evidence.parameters.row(imbalance).unwrap();
                evidence.add_scores(round, [row.clone(), row.reversed()], [first, 1.0 - second]);
            }
            Ok(true)
        };
        conduct(&mut strategy, &mut evidence, goal, &|_| true, &mut arena, progress).unwrap();
        evidence
    }

    /// Checks 500 trials' intervals, with the queen and with the pawn as the unit.
    fn check_coverage(&self, goal: Goal) {
        let (mut in_queens, mut in_pawns) = (Vec::new(), Vec::new());
        for seed in 0..500 {
            let evidence = self.run(seed, goal, |_| 0.0);
            let (fit, rules) = (evidence.fit(), evidence.rules());
            let index = |letter| evidence.parameters.index(Asset::Piece(rules.kind(letter)?));
            for (unit, results) in [('Q', &mut in_queens), ('P', &mut in_pawns)] {
                let measure = |&(letter, value): &(char, f64)| {
                    let estimate = fit
                        .in_units(&vec![(index(letter)?, 1.0)], (index(unit)?, truth(unit)))
                        .expect("the unit is clearly positive");
                    (letter != unit).then_some((letter, estimate, value))
                };
                results.extend(TRUTH.iter().filter_map(measure));
            }
        }
        for results in [&in_queens, &in_pawns] {
            for letter in results.iter().map(|result| result.0).collect::<std::collections::BTreeSet<_>>() {
                let covered = results.iter().filter(|result| result.0 == letter && result.1.covers(result.2)).count();
                println!("{letter}: {covered} of 500");
                assert!((460..=490).contains(&covered), "{letter} is covered in {covered} of 500 trials");
            }
        }
        let square = |&(_, estimate, value): &(char, Estimate, f64)| {
            ((estimate.value - value) * Z95 / estimate.margin()).powi(2)
        };
        let scatter = (in_queens.iter().map(square).sum::<f64>() / in_queens.len() as f64).sqrt();
        assert!((0.9..1.1).contains(&scatter), "the scatter is {scatter} times the claimed error");
    }

    fn mean_games(&self, precision: f64) -> f64 {
        let games = |seed| {
            2 * self
                .run(seed, Goal { games: None, precision: Some(precision) }, |_| 0.0)
                .rounds
                .iter()
                .map(|round| round.pairs())
                .sum::<u64>()
        };
        (0..8).map(games).sum::<u64>() as f64 / 8.0
    }
}

#[test]
fn intervals_cover_the_truth_with_the_uniform_design() {
    World::new("chess", |experiment| experiment.design = Design::Uniform)
        .check_coverage(Goal { games: Some(2000), precision: None });
}

#[test]
fn intervals_cover_the_truth_with_the_adaptive_design_and_its_stopping_rule() {
    World::new("chess", |_| {}).check_coverage(Goal { games: None, precision: Some(0.35) });
}

#[test]
fn the_adaptive_design_needs_fewer_games() {
    for (target, precision, most) in [(None, 0.2, 0.6), (Some(("C", "A")), 0.12, 0.25)] {
        let [adaptive, uniform] = [Design::Adaptive, Design::Uniform].map(|design| {
            let world = World::new("chess1010", |experiment| {
                experiment.design = design;
                experiment.targets.extend(
                    target.map(|(first, second)| Imbalance::between(&experiment.rules, first, second).unwrap()),
                );
            });
            world.mean_games(precision)
        });
        println!("{target:?}: {adaptive} against {uniform}");
        assert!(adaptive <= most * uniform, "{adaptive} games against {uniform} for {target:?}");
    }
}

#[test]
fn a_wrong_first_guess_does_not_move_the_answer() {
    let world =
        World::new("chess1010", |experiment| experiment.priors.push((experiment.rules.kind('N').unwrap(), 9.0)));
    let values = Values::new(&world.run(1, Goal { games: Some(6000), precision: None }, |_| 0.0), None).unwrap();
    let knight = values.values["N"].unwrap();
    assert!(knight.covers(truth('N')) && knight.margin() < 0.3, "{knight:?}");
}

#[test]
fn values_that_do_not_add_up_are_reported() {
    let world = World::new("chess", |_| {});
    let knights =
        |imbalance: &Imbalance| f64::from(imbalance.get(Asset::Piece(world.experiment.rules.kind('N').unwrap())));
    let p_value = |bonus: f64| {
        let evidence = world.run(2, Goal { games: Some(30_000), precision: None }, |imbalance| {
            bonus * (knights(imbalance) / 2.0).trunc()
        });
        Values::new(&evidence, None).unwrap().lack_of_fit.unwrap().p_value
    };
    assert!(p_value(0.0) > 0.01);
    assert!(p_value(3.0) < 0.001);
}

#[test]
fn a_precision_that_is_met_early_is_forecast_to_take_until_the_run_has_settled() {
    let (goal, mut forecasts) = (Goal { games: None, precision: Some(50.0) }, Vec::new());
    let evidence = World::new("chess", |_| {}).run_reporting(1, goal, |_| 0.0, &mut |news| {
        if let Progress::Forecast { games, .. } = news {
            forecasts.push(games);
        }
    });
    assert_eq!(forecasts, [Some(2 * evidence.rounds.iter().map(|round| round.pairs()).sum::<u64>())]);
}
