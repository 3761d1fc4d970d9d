//! What the model's coefficients stand for.

use nalgebra::DVector;
use pawnbroker_engine::{Kind, Rules};
use pawnbroker_selfplay::{Asset, Error, Imbalance};

use super::newton::Prior;
use super::sample::{Contrast, DesignRow};
use crate::unit::Unit;

/// The scale on which one coefficient has a given worth.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    /// The place of that coefficient.
    pub unit: usize,
    pub worth: f64,
}

/// Something that a game tells the fit, counted for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    FirstMove,
    /// A surplus, beyond any that the armies have to begin with.
    Asset(Asset),
    /// Having the army that the start position gives to White, where the two differ.
    Army,
    /// Being free to promote to a stronger piece than the other side is, where promotions are limited.
    Promotion,
    /// Having the first army of the one imbalance that is played head to head.
    HeadToHead,
    /// A surplus of a pawn on one file. Its coefficient is what that file adds to the pawn's own.
    PawnOn(Kind, usize),
    /// What the other men add to the worth of a surplus. It is counted in [sixteenths](CompanyTerm::WHOLE).
    Company(CompanyTerm),
}

/// The ways in which a piece's worth depends on its company. Each is nothing in a trade of single pieces from the
/// game's own array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompanyTerm {
    /// What the strongest piece loses for each further piece of the weakest kind that the enemy has.
    Levelling,
    /// What each further copy of the strongest piece adds, beyond what the copy before it did.
    Copies,
    /// What a pawn gains for each further strongest piece on the board.
    Pawns,
    /// What a surplus of two strongest pieces loses for each piece by which the enemy's surplus outnumbers it.
    Outnumbered,
}

impl CompanyTerm {
    pub const ALL: [CompanyTerm; 4] =
        [CompanyTerm::Levelling, CompanyTerm::Copies, CompanyTerm::Pawns, CompanyTerm::Outnumbered];
    /// The count of the strongest piece. Others count for less.
    pub const WHOLE: i32 = 16;

    pub fn name(self) -> &'static str {
        match self {
            CompanyTerm::Levelling => "levelling",
            CompanyTerm::Copies => "copies",
            CompanyTerm::Pawns => "pawns",
            CompanyTerm::Outnumbered => "outnumbered",
        }
    }

    /// The spread of its coefficient before any game, in log-odds. A queen is worth about 4 of those, so these are
    /// a twentieth of her, a tenth, and a sixth of a pawn.
    fn spread(self) -> f64 {
        let of_the_whole = match self {
            CompanyTerm::Levelling => 0.2,
            CompanyTerm::Copies | CompanyTerm::Outnumbered => 0.4,
            CompanyTerm::Pawns => 0.05,
        };
        of_the_whole / f64::from(CompanyTerm::WHOLE)
    }
}

/// The model's terms, in the order of their coefficients.
#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    terms: Vec<Term>,
}

impl Parameters {
    pub fn new(assets: impl IntoIterator<Item = Asset>) -> Parameters {
        Parameters { terms: [Term::FirstMove].into_iter().chain(assets.into_iter().map(Term::Asset)).collect() }
    }

    pub fn push(&mut self, term: Term) {
        self.terms.push(term);
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn term(&self, index: usize) -> Term {
        self.terms[index]
    }

    pub fn place(&self, term: Term) -> Option<usize> {
        self.terms.iter().position(|&known| known == term)
    }

    pub fn index(&self, asset: Asset) -> Option<usize> {
        self.place(Term::Asset(asset))
    }

    /// The prior spread of a coefficient that shrinks to zero as far as the games do not fix it.
    pub fn spread(&self, index: usize) -> Option<f64> {
        if let Term::Company(term) = self.terms[index] { Some(term.spread()) } else { None }
    }

    /// The precisions that the reported fit gives the coefficients. They owe nothing to any first guess.
    pub fn precisions(&self) -> DVector<f64> {
        let precision = |index| self.spread(index).map_or(Prior::VAGUE_PRECISION, |spread| 1.0 / (spread * spread));
        DVector::from_fn(self.len(), |index, _| precision(index))
    }

    /// A row without its company, and without the offset of any lower rung.
    pub fn without_company(&self, row: &DesignRow) -> DesignRow {
        let terms = row.0.iter().map(|&(index, count)| (index % self.len(), count));
        let is_kept = |&(index, _): &(usize, i32)| !matches!(self.terms[index], Term::Company(_) | Term::FirstMove);
        DesignRow(terms.filter(is_kept).collect())
    }

    /// Whether a row has an imbalance larger than any that the values are measured by.
    pub fn is_large(&self, row: &DesignRow) -> bool {
        row.0.iter().any(|&(index, _)| self.terms[index] == Term::Company(CompanyTerm::Outnumbered))
    }

    /// None if the unit's piece is not measured.
    pub fn scale(&self, unit: Unit) -> Option<Scale> {
        Some(Scale { unit: self.index(Asset::Piece(unit.kind))?, worth: unit.worth })
    }

    fn asset(&self, index: usize) -> Option<Asset> {
        if let Term::Asset(asset) = self.terms[index] { Some(asset) } else { None }
    }

    /// Every asset, with the place of its coefficient.
    pub fn indexed(&self) -> impl Iterator<Item = (usize, Asset)> + Clone + '_ {
        (0..self.len()).filter_map(|index| Some((index, self.asset(index)?)))
    }

    /// The places of the pieces, on the board and in hand.
    pub fn pieces(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.indexed().filter(|(_, asset)| matches!(asset, Asset::Piece(_) | Asset::Held(_))).map(|(index, _)| index)
    }

    /// None if a term is not in the model.
    pub fn row_of(&self, counts: impl IntoIterator<Item = (Term, i32)>) -> Option<DesignRow> {
        let present = counts.into_iter().filter(|&(_, count)| count != 0);
        let mut row: Vec<_> = present.map(|(term, count)| Some((self.place(term)?, count))).collect::<Option<_>>()?;
        row.sort_unstable();
        Some(DesignRow(row))
    }

    /// None if the imbalance has an asset that is not measured.
    pub fn row(&self, imbalance: &Imbalance) -> Option<DesignRow> {
        self.row_of(imbalance.terms().map(|(asset, count)| (Term::Asset(asset), count)))
    }

    pub fn imbalance(&self, row: &DesignRow) -> Imbalance {
        row.0.iter().filter_map(|&(index, count)| Some((self.asset(index)?, count))).collect()
    }

    pub fn contrast(&self, rules: &Rules, imbalance: &Imbalance) -> Result<Contrast, Error> {
        let unmeasured =
            || Error::Input(format!("{} holds something that this run does not measure", imbalance.describe(rules)));
        Ok(self.row(imbalance).ok_or_else(unmeasured)?.contrast())
    }
}
