//! The terms, with the network if there is one, as an evaluator for the search.
//!
//! A second evaluator for the network would double the search's machine code and its time to compile,
//! to save one branch that always goes the same way.

use super::accumulator::{Accumulator, Context};
use super::compiled::Compiled;
use super::evaluator::Evaluator;
use super::irregular::SquadCache;
use super::network::{Accumulators, Nnue, Signals};
use super::pawns::PawnCache;
use super::terms::Untraced;
use crate::bits::Bits;
use crate::board::{Board, Changes};
use crate::cpu::tuned;
use crate::grid::boxed_array;
use crate::tables::Tables;

/// More moves than a search ever has on the board at once.
const DEEPEST: usize = 256;

/// What one thread's evaluator keeps from search to search.
pub(crate) struct Workspace {
    sums: Box<[Accumulator; DEEPEST]>,
    network_sums: Box<[Accumulators; DEEPEST]>,
    pawns: PawnCache,
    squads: SquadCache,
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace {
            sums: boxed_array(Accumulator::default()),
            network_sums: boxed_array(Accumulators::default()),
            pawns: PawnCache::new(),
            squads: SquadCache::default(),
        }
    }

    /// Pawn structures depend on the weights, though not on the values believed.
    pub fn forget_weights(&mut self) {
        self.pawns.clear();
    }
}

pub(crate) struct Scorer<'a, B> {
    tables: &'a Tables<B>,
    weights: &'a Compiled,
    workspace: &'a mut Workspace,
    /// The moves pushed.
    height: usize,
}

impl<'a, B> Scorer<'a, B> {
    pub fn new(tables: &'a Tables<B>, weights: &'a Compiled, workspace: &'a mut Workspace) -> Self {
        Scorer { tables, weights, workspace, height: 0 }
    }

    #[cfg(test)]
    pub fn has_the_sums_of(&self, other: &Self) -> bool {
        let sums = |it: &Self| (it.workspace.sums[it.height], it.workspace.network_sums[it.height]);
        sums(self) == sums(other)
    }
}

impl<B: Bits> Scorer<'_, B> {
    #[inline(always)]
    fn score_with(&mut self, network: &Nnue, board: &Board<B>) -> i32 {
        let context = Context { board, tables: self.tables, weights: self.weights };
        let Workspace { sums, network_sums, pawns, squads } = &mut *self.workspace;
        let (sums, network_sums) = (&sums[self.height % DEEPEST], &network_sums[self.height % DEEPEST]);
        tuned!(context.tables.cpu, |cpu| {
            let (structure, mut signals) = (pawns.structure(&context, sums.pawn_key), Signals::default());
            let terms = context.sum_of_terms(cpu, sums, &structure, squads, &mut signals);
            let added = network.score(cpu, board, network_sums, &signals);
            context.for_mover(sums, terms + added * board.turn.sign())
        })
    }
}

impl<B: Bits> Evaluator<B> for Scorer<'_, B> {
    fn start(&mut self, board: &Board<B>) {
        self.height = 0;
        self.workspace.sums[0] = Accumulator::fresh(&Context { board, tables: self.tables, weights: self.weights });
        if let Some(network) = &self.weights.network {
            self.workspace.network_sums[0] = network.fresh(board, self.tables);
        }
    }

    #[inline(always)]
    fn push(&mut self, board: &Board<B>, changes: &Changes) {
        let Workspace { sums, network_sums, pawns, .. } = &mut *self.workspace;
        if let Some(network) = &self.weights.network {
            let both = network_sums.get_disjoint_mut([self.height % DEEPEST, (self.height + 1) % DEEPEST]);
            let [before, after] = both.expect("they differ");
            network.follow(before, after, board, self.tables, changes);
        }
        sums[(self.height + 1) % DEEPEST] = sums[self.height % DEEPEST];
        self.height += 1;
        let sums = &mut sums[self.height % DEEPEST];
        sums.update(&Context { board, tables: self.tables, weights: self.weights }, changes);
        pawns.prefetch::<B>(self.tables.cpu, sums.pawn_key);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.height -= 1;
    }

    #[inline(never)]
    fn score(&mut self, board: &Board<B>) -> i32 {
        if let Some(network) = &self.weights.network {
            return self.score_with(network, board);
        }
        let context = Context { board, tables: self.tables, weights: self.weights };
        let Workspace { sums, pawns, squads, .. } = &mut *self.workspace;
        let sums = &sums[self.height % DEEPEST];
        tuned!(context.tables.cpu, |cpu| {
            let structure = pawns.structure(&context, sums.pawn_key);
            context.for_mover(sums, context.sum_of_terms(cpu, sums, &structure, squads, &mut Untraced))
        })
    }
}
