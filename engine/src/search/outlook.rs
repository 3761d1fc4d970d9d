//! What a player sees at a glance: where the enemy attacks, and from where his men could be attacked.

use super::material::{Material, TIERS};
use crate::bits::Bits;
use crate::board::Board;
use crate::cpu::{Cpu, seldom};
use crate::piece::{Kind, Piece};
use crate::square::Square;
use crate::tables::classes::Class;
use crate::tables::{Slides, Tables};

/// For the side to move.
pub(super) struct Outlook<B> {
    /// By tier: the squares that enemy men of lower tiers attack.
    by_lesser: [B; TIERS],
    pub attacked: B,
    /// By tier: the squares from which a knight's leap reaches an enemy piece of a higher tier.
    knight_forks: [B; TIERS],
    /// The squares from which a pawn attacks an enemy that is no pawn.
    pawn_forks: B,
    checks: [(Class, B); 4],
}

/// The destinations of one piece that stand out.
pub(super) struct Prospects<B> {
    pub by_lesser: B,
    pub checks: B,
    pub forks: B,
}

impl<B: Bits> Outlook<B> {
    #[inline(always)]
    pub fn new(cpu: Cpu, board: &Board<B>, tables: &Tables<B>, material: &Material) -> Outlook<B> {
        let (us, geometry) = (board.turn, &tables.geometry);
        let slides = Slides::new(geometry, cpu, board.occupied() | board.terrain.water);
        let (mut by_tier, mut leaps_by_tier, mut pawn_forks) = ([B::EMPTY; TIERS], [B::EMPTY; TIERS], B::EMPTY);
        for &kind in &material.cheapest_first {
            let (men, tier) = (board.of_kind(kind) & board.side(!us), material.tier(kind));
            let table = &tables.pieces[kind.of(!us)];
            if table.pawn {
                for step in &table.steps.captures {
                    by_tier[tier] |= (men & step.origins).shifted(step.delta);
                }
                continue;
            }
            for from in men.squares() {
                by_tier[tier] |= attacks(cpu, board, tables, &slides, kind, from);
                leaps_by_tier[tier] |= geometry.around[from].knight_leaps;
                pawn_forks |= geometry.around[from].pawn_attackers[us];
            }
        }
        let (mut by_lesser, mut knight_forks) = ([B::EMPTY; TIERS], [B::EMPTY; TIERS]);
        for tier in 1..TIERS {
            by_lesser[tier] = by_lesser[tier - 1] | by_tier[tier - 1];
            knight_forks[TIERS - 1 - tier] = knight_forks[TIERS - tier] | leaps_by_tier[TIERS - tier];
        }
        let king = board.kings[!us];
        let checks = [
            (Class::Rook, slides.rook(king)),
            (Class::Bishop, slides.bishop(king)),
            (Class::Knight, geometry.around[king].knight_leaps),
            (Class::Pawn, geometry.around[king].pawn_attackers[us]),
        ];
        Outlook { attacked: by_lesser[TIERS - 1] | by_tier[TIERS - 1], by_lesser, knight_forks, pawn_forks, checks }
    }

    /// The squares where a cheaper enemy could take the piece.
    #[inline(always)]
    pub fn by_lesser(&self, material: &Material, piece: Piece) -> B {
        self.by_lesser[material.tier(piece.kind())]
    }

    #[inline(always)]
    pub fn prospects(&self, tables: &Tables<B>, material: &Material, piece: Piece) -> Prospects<B> {
        let tier = material.tier(piece.kind());
        let if_in = |class: Class, squares: B| squares & B::from_words(|_| tables.lanes[piece].0[class as usize]);
        let mut checks = B::EMPTY;
        for (class, squares) in self.checks {
            checks |= if_in(class, squares);
        }
        let forks = if_in(Class::Knight, self.knight_forks[tier]) | if_in(Class::Pawn, self.pawn_forks);
        Prospects { by_lesser: self.by_lesser[tier], checks, forks }
    }
}

/// The squares that an enemy piece attacks.
#[inline(always)]
fn attacks<B: Bits>(
    cpu: Cpu,
    board: &Board<B>,
    tables: &Tables<B>,
    slides: &Slides<'_, B>,
    kind: Kind,
    from: Square,
) -> B {
    let table = &tables.pieces[kind.of(!board.turn)];
    if seldom(!table.walks.is_empty()) {
        return board.view(tables, board.occupied()).targets(cpu, table, from, &board.moved, B::ALL, true).captures;
    }
    let (_, captures) = slides.with_leaps(table, from);
    captures
}
