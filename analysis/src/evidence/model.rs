//! What a pair of games tells the fit: for each game, a row of named terms and a score.

use std::collections::BTreeMap;

use pawnbroker_engine::{Color, Kind, PieceValues, Position, Rules};
use pawnbroker_selfplay::{Asset, Error, GameRecord, Imbalance, Phase, Replay};

use super::company::Company;
use super::schedule::{DOUBLINGS_PER_RUNG, Purpose, Rung};
use super::settings::{Conditions, Method};
use crate::fit::{CompanyTerm, DesignRow, Fit, Parameters, Sample, Term};

/// The rows and White's scores of a pair, with the armies in the other colours for the second game.
pub(crate) struct Observation {
    pub rows: [DesignRow; 2],
    pub scores: [f64; 2],
    /// Whether the surplus was made by adding pieces, and not by removing them.
    pub is_added: bool,
}

/// Reads a `beliefs` column.
pub(crate) fn beliefs_in(text: &str) -> impl Iterator<Item = (&str, f64)> {
    text.split(' ')
        .filter_map(|entry| entry.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?))))
}

/// The kinds that a pawn may become only while few stand on the board, with those limits, from the weakest.
fn promotion_limits(rules: &Rules) -> Vec<(Kind, usize)> {
    let strength = PieceValues::derived(rules);
    let limit = |kind| Some((kind, rules.promotion_limit(kind)?));
    let mut limits: Vec<_> = rules.kinds().filter_map(limit).collect();
    limits.sort_by_key(|&(kind, _)| strength.get(kind));
    limits
}

#[derive(Clone)]
pub(crate) struct Model {
    pub conditions: Conditions,
    pub parameters: Parameters,
    pub base: Position,
    /// What the army drawn as White has more of, before any imbalance is assigned.
    pub gap: Imbalance,
    /// Whether the games head to head, and all at the smaller budget, are those of the base as it stands.
    pub plays_the_start: bool,
    /// None where values are taken to add up, or the arrays are thinned and so have no one company.
    pub company: Option<Company>,
    promotion_limits: Vec<(Kind, usize)>,
    /// The kinds of pawn that have a term for each file.
    pawns_by_file: Vec<Kind>,
}

impl Model {
    pub fn new(conditions: Conditions, base: Position, assets: Vec<Asset>) -> Model {
        let (gap, promotion_limits) = match conditions.method {
            Method::First => Default::default(),
            _ => (Imbalance::of(&base), promotion_limits(base.rules())),
        };
        let mut parameters = Parameters::new(assets);
        if gap != Imbalance::default() {
            parameters.push(Term::Army);
        }
        if !promotion_limits.is_empty() {
            parameters.push(Term::Promotion);
        }
        let has_company = conditions.method == Method::Third && conditions.phase == Phase::Opening;
        let company = has_company.then(|| Company::new(&base, &parameters));
        if has_company {
            CompanyTerm::ALL.into_iter().for_each(|term| parameters.push(Term::Company(term)));
        }
        let pawns_by_file = Vec::new();
        Model { conditions, parameters, base, gap, plays_the_start: false, company, promotion_limits, pawns_by_file }
    }

    pub fn method(&self) -> Method {
        self.conditions.method
    }

    pub fn has_ladder(&self) -> bool {
        self.conditions.ladder.is_some()
    }

    /// The rung whose games settle the engine, and are the most.
    pub fn steering_rung(&self) -> Rung {
        if self.has_ladder() { Rung::Bottom } else { Rung::Top }
    }

    pub fn with_pawn_files(mut self) -> Model {
        let (rules, files) = (self.base.rules(), 0..self.base.rules().shape().files());
        self.pawns_by_file = rules.kinds().filter(|&kind| rules.is_pawn(kind)).collect();
        let terms = self.pawns_by_file.iter().flat_map(|&kind| files.clone().map(move |file| Term::PawnOn(kind, file)));
        terms.for_each(|term| self.parameters.push(term));
        self
    }

    /// Whether the engine's beliefs are measured, and so must settle. Equal armies as they stand tell it nothing.
    pub fn measures_pieces(&self) -> bool {
        !self.plays_the_start || self.armies_differ()
    }

    pub fn rules(&self) -> &Rules {
        self.base.rules()
    }

    pub fn armies_differ(&self) -> bool {
        self.parameters.place(Term::Army).is_some()
    }

    /// The fit of games at one budget.
    pub fn fit(&self, sample: &Sample) -> Fit {
        let parameters = &self.parameters;
        let adds_up = |row: &DesignRow| row.0.iter().all(|&(index, _)| parameters.term(index) != Term::HeadToHead);
        match self.method() {
            Method::First => Fit::of(sample, parameters.len()),
            Method::Second => Fit::of(sample, parameters.len()).with_scatter(sample, adds_up),
            Method::Third => Fit::at_one_budget(sample, parameters),
        }
    }

    /// The fit that results are reported from, given each rung's games.
    pub fn fit_rungs(&self, samples: &[Sample; 3]) -> Fit {
        match self.has_ladder() {
            true => Fit::of_ladder(samples, &self.parameters, DOUBLINGS_PER_RUNG.into()),
            false => self.fit(&samples[Rung::Top as usize]),
        }
    }

    /// The whole surplus of the first army in a row.
    pub fn describe(&self, row: &DesignRow) -> String {
        let whole: Imbalance = self.parameters.imbalance(row).terms().chain(self.gap.terms()).collect();
        whole.describe(self.rules())
    }

    pub fn observe(&self, pair: &[GameRecord; 2]) -> Result<Observation, Error> {
        let (first, is_added) = self.row(&pair[0])?;
        let mut scores = pair.each_ref().map(|game| game.fair_score);
        let second = if self.armies_differ() { first.reversed() } else { self.row(&pair[1])?.0 };
        // Armies that are tied to their colours take turns to start, which comes to the same.
        let [starts, twin_starts] = pair.each_ref().map(|game| game.start_fen.split(' ').nth(1));
        if self.armies_differ() && starts != twin_starts {
            scores[1] = 1.0 - scores[1];
        }
        Ok(Observation { rows: [first, second], scores, is_added })
    }

    /// A game's row, and whether its surplus was added.
    fn row(&self, game: &GameRecord) -> Result<(DesignRow, bool), Error> {
        let foreign = || Error::Input(format!("game {} is not of this experiment", game.game_id));
        if [Purpose::Trade, Purpose::Balance].iter().any(|purpose| game.purpose == purpose.name()) {
            let row = self.parameters.row_of([(Term::HeadToHead, if game.game_id.is_multiple_of(2) { 1 } else { -1 })]);
            return Ok((row.ok_or_else(foreign)?, false));
        }
        let replay = Replay::new(self.rules(), &game.start_fen)?;
        let start = replay.position(0);
        let surplus = Imbalance::parse(self.rules(), &game.imbalance)?;
        // The beliefs are the values that earlier games have measured, so they owe nothing to this game's result.
        let row = self.row_of_start(start, &surplus, &self.beliefs(game)).ok_or_else(foreign)?;
        let is_added = match &self.company {
            Some(company) => company.is_added(&company.armies_in(start)),
            // Method 2 added the surplus in every other pair.
            None => self.method() == Method::Second && game.pair_id() % 2 == 1,
        };
        Ok((row, is_added))
    }

    /// What the engine believed of each piece's coefficient; nothing if it kept its own beliefs.
    pub fn beliefs(&self, game: &GameRecord) -> Vec<(usize, f64)> {
        let place = |name| self.parameters.index(Asset::parse(self.rules(), name).ok()?);
        beliefs_in(&game.beliefs).filter_map(|(name, belief)| Some((place(name)?, belief))).collect()
    }

    /// Each piece's coefficient in a fit, with its place.
    pub fn values_in(&self, fit: &Fit) -> Vec<(usize, f64)> {
        self.parameters.pieces().map(|index| (index, fit.coefficients[index])).collect()
    }

    /// The row of a start in which White has this whole surplus; none if some of that is not measured. Its company is
    /// weighed by `values`.
    pub fn row_of_start(&self, start: &Position, surplus: &Imbalance, values: &[(usize, f64)]) -> Option<DesignRow> {
        let assigned: Imbalance = surplus.terms().chain(self.gap.reversed().terms()).collect();
        let assets = assigned.terms().map(|(asset, count)| (Term::Asset(asset), count));
        let others = [(Term::Army, self.armies_differ().into()), (Term::Promotion, self.promotion_lead(start))];
        let company =
            self.company.iter().flat_map(|company| company.weighed_by(values).terms(&company.armies_in(start)));
        self.parameters.row_of(assets.chain(others).chain(company).chain(self.pawn_files(start)))
    }

    /// A row of assets, with the company that it has in a trade from the array.
    pub fn with_own_company(&self, mut row: DesignRow) -> DesignRow {
        if let Some(company) = &self.company {
            let terms = company.terms(&company.armies_for(&self.parameters.imbalance(&row), false));
            row.0.extend(self.parameters.row_of(terms).expect("the model has these terms").0);
        }
        row
    }

    /// White's surplus of pawns on each file, beyond any that the base has there.
    fn pawn_files(&self, start: &Position) -> Vec<(Term, i32)> {
        if self.pawns_by_file.is_empty() {
            return Vec::new();
        }
        let mut surplus = BTreeMap::<_, i32>::new();
        for (position, sign) in [(start, 1), (&self.base, -1)] {
            for (square, pawn) in position.to_setup().pieces().filter(|man| self.pawns_by_file.contains(&man.1.kind()))
            {
                *surplus.entry((pawn.kind(), self.rules().shape().file(square))).or_default() +=
                    sign * pawn.color().sign();
            }
        }
        surplus.into_iter().map(|((kind, file), count)| (Term::PawnOn(kind, file), count)).collect()
    }

    /// 1 if White may promote to a stronger piece than Black may, and -1 if to a weaker one.
    fn promotion_lead(&self, start: &Position) -> i32 {
        let [white, black] = Color::BOTH
            .map(|color| self.promotion_limits.iter().rposition(|&(kind, limit)| start.count(kind.of(color)) < limit));
        white.cmp(&black) as i32
    }
}
