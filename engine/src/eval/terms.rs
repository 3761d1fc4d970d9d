//! The terms of the evaluation, and where each one's weight is kept.

use std::ops::{Index, IndexMut};

use super::phased::Phased;
use crate::color::{ByColor, Color};
use crate::definition::spec::Hands;
use crate::piece::Kind;
use crate::rules::Rules;
use crate::square::MAX_SIDE;
use crate::tables::classes::classify;

/// What a term has weights for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The game as a whole.
    General,
    /// Each kind of piece.
    Pieces,
    /// Each kind but the king.
    Men,
    /// Each kind that [is irregular](is_irregular).
    Irregular,
}

/// How many weights a term has in its scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// One number, for every phase.
    Flat,
    Of(usize),
    /// One for each rank, from the side's own edge.
    Ranks,
    /// One for each file, from the nearer edge.
    Files,
}

pub(crate) struct Description {
    pub name: &'static str,
    pub scope: Scope,
    pub length: Length,
    /// The weight is in centipawns divided by this.
    pub fineness: i32,
    /// How far, in its own units, tuning may be expected to move the weight.
    pub spread: i32,
}

macro_rules! terms {
    ($($term:ident $name:literal $scope:ident $length:expr, 1/$fineness:literal, $spread:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Term { $($term),* }

        pub(crate) const TERMS: &[(Term, Description)] = {
            use Length::*;
            &[$((
                Term::$term,
                Description { name: $name, scope: Scope::$scope, length: $length, fineness: $fineness, spread: $spread },
            )),*]
        };
    };
}

// The names are those of the weights file, where the manual says what each one counts. The general terms come last.
terms! {
    Value "value" Men Flat, 1/1, 300;
    InHand "in_hand" Men Flat, 1/1, 300;
    Bonus "bonus" Men Of(1), 1/1, 40;
    Rank "rank" Pieces Ranks, 1/1, 20;
    File "file" Pieces Files, 1/1, 15;
    Mobility "mobility" Men Of(3), 1/16, 60;
    Harrying "harrying" Men Of(3), 1/16, 300;
    Reach "reach" Irregular Of(1), 1/16, 60;
    Menace "menace" Irregular Of(1), 1/16, 300;
    NearEnemyKing "near_enemy_king" Men Of(4), 1/1, 20;
    EnemyKingDistance "enemy_king_distance" Men Of(1), 1/16, 60;
    NearOwnKing "near_own_king" Men Of(3), 1/1, 15;
    OwnKingDistance "own_king_distance" Men Of(1), 1/16, 40;
    Tempo "tempo" General Of(1), 1/1, 10;
    BishopPair "bishop_pair" General Of(1), 1/1, 25;
    Doubled "doubled" General Of(1), 1/1, 15;
    Isolated "isolated" General Of(1), 1/1, 15;
    Supported "supported" General Of(1), 1/1, 15;
    Abreast "abreast" General Of(1), 1/1, 15;
    Passed "passed" General Ranks, 1/1, 40;
    LeaderBlocked "leader_blocked" General Of(1), 1/16, 100;
    LeaderEscort "leader_escort" General Of(1), 1/16, 40;
    LeaderPursuit "leader_pursuit" General Of(1), 1/16, 40;
    KingDanger "king_danger" General Of(1), 1/64, 40;
    Exposure "exposure" General Of(1), 1/1, 4;
    WeakZone "weak_zone" General Of(1), 1/1, 20;
    OpenKing "open_king" General Of(1), 1/1, 5;
    SafeCheck "safe_check" General Of(3), 1/1, 40;
    Approaches "approaches" General Of(1), 1/1, 15;
    Control "control" General Of(1), 1/16, 40;
    Denied "denied" General Of(1), 1/16, 60;
    PawnThreat "pawn_threat" General Of(2), 1/1, 40;
    Hanging "hanging" General Of(2), 1/1, 30;
}

/// Slots for each scope: one block for each kind, and a last one for the game.
pub(super) const BLOCK: usize = 128;
const BLOCKS: usize = 32;

const FIRST_SLOTS: [usize; TERMS.len()] = {
    let (mut first, mut next, mut term) = ([0; TERMS.len()], 0, 0);
    while term < TERMS.len() {
        first[term] = next;
        next += match TERMS[term].1.length {
            Length::Flat => 1,
            Length::Of(length) => length,
            Length::Ranks => MAX_SIDE,
            Length::Files => MAX_SIDE / 2,
        };
        term += 1;
    }
    assert!(next <= BLOCK);
    first
};

/// The place of one weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(usize);

impl Slot {
    pub const COUNT: usize = BLOCK * BLOCKS;

    /// A later weight of the same term.
    #[inline(always)]
    pub fn nth(self, place: usize) -> Slot {
        Slot(self.0 + place)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 % Slot::COUNT
    }
}

impl Term {
    /// The place of its first weight in a block.
    pub const fn first_place(self) -> usize {
        FIRST_SLOTS[self as usize]
    }

    #[inline(always)]
    pub fn of(self, kind: Kind) -> Slot {
        Slot(kind.index() * BLOCK + FIRST_SLOTS[self as usize])
    }

    #[inline(always)]
    pub fn general(self) -> Slot {
        Slot((BLOCKS - 1) * BLOCK + FIRST_SLOTS[self as usize])
    }

    #[inline(always)]
    pub fn fineness(self) -> i32 {
        TERMS[self as usize].1.fineness
    }
}

/// Whether the kind is a piece with attacks that rook lines, bishop lines and knight leaps do not account for.
pub(super) fn is_irregular(rules: &Rules, kind: Kind) -> bool {
    let is_piece = !rules.is_pawn(kind) && !rules.definition.royal.has(kind);
    is_piece && classify(&rules.definition, kind.of(Color::White)).attacks_otherwise
}

/// Each term that one kind has, or else the game as a whole, with the slots of its weights.
pub(crate) fn terms_of(rules: &Rules, kind: Option<Kind>) -> impl Iterator<Item = (&'static Description, Vec<Slot>)> {
    TERMS.iter().filter_map(move |(term, description)| {
        let first = match (description.scope, kind) {
            _ if *term == Term::InHand && rules.hands() == Hands::None => return None,
            (Scope::General, None) => term.general(),
            (Scope::Pieces, Some(kind)) => term.of(kind),
            (Scope::Men, Some(kind)) if !rules.definition.royal.has(kind) => term.of(kind),
            (Scope::Irregular, Some(kind)) if is_irregular(rules, kind) => term.of(kind),
            _ => return None,
        };
        let length = match description.length {
            Length::Flat => 1,
            Length::Of(length) => length,
            Length::Ranks => rules.shape().ranks(),
            Length::Files => rules.shape().files().div_ceil(2),
        };
        Some((description, (0..length).map(|place| first.nth(place)).collect()))
    })
}

/// A weight for every slot. A flat term has its number in `middle`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Terms(Box<[Phased; Slot::COUNT]>);

impl Terms {
    pub fn unpacked(&self) -> Box<[[i32; 4]; Slot::COUNT]> {
        Box::new(self.0.map(|weight| [weight.middle(), weight.end(), weight.middle(), weight.end()]))
    }
}

impl Default for Terms {
    fn default() -> Terms {
        Terms(Box::new([Phased::default(); Slot::COUNT]))
    }
}

impl Index<Slot> for Terms {
    type Output = Phased;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Phased {
        &self.0[slot.index()]
    }
}

impl IndexMut<Slot> for Terms {
    fn index_mut(&mut self, slot: Slot) -> &mut Phased {
        &mut self.0[slot.index()]
    }
}

/// Hears how often each weight counts, so that tuning needs no second copy of the evaluation.
pub(crate) trait Trace {
    const LISTENS: bool;

    fn note(&mut self, slot: Slot, color: Color, count: i32);

    /// Hears a term of attack once, summed over each side's pieces. Only a trace that listens hears its parts.
    #[inline(always)]
    fn note_total(&mut self, _term: Term, _place: usize, _counts: ByColor<i32>) {}

    /// The weight times `count`, for `color` and in the term's own units.
    #[inline(always)]
    fn weigh(&mut self, terms: &Terms, slot: Slot, color: Color, count: i32) -> Phased {
        self.note(slot, color, count);
        terms[slot] * count
    }
}

/// The search's trace, which compiles to nothing.
pub(crate) struct Untraced;

impl Trace for Untraced {
    const LISTENS: bool = false;

    #[inline(always)]
    fn note(&mut self, _: Slot, _: Color, _: i32) {}
}
