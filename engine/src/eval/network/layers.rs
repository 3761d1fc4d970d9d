//! A network compiled for one game.

use super::row::{Row, SQUARE_SHIFT};
use super::{Cells, Network, Signals, ways_of};
use crate::bits::Bits;
use crate::board::{Board, Changes};
use crate::color::{ByColor, Color, each};
use crate::cpu::{Cpu, seldom, tuned};
use crate::piece::Piece;
use crate::rules::Rules;
use crate::tables::Tables;

const OUTPUT_SCALE: i32 = ((Network::FULL as i32).pow(2) >> SQUARE_SHIFT) * Network::FINENESS as i32;

/// What the men add up to, for each side.
pub(in crate::eval) type Sums = ByColor<Row>;

pub(crate) struct Layers {
    cells: Cells,
    bias: Row,
    output: [Row; 2],
    offset: i32,
    signals: [Row; Network::SIGNALS],
    /// By kind, by whether it is the enemy's, and by cell.
    men: Vec<Row>,
}

impl Layers {
    pub fn new(network: &Network, rules: &Rules) -> Layers {
        let (cells, (stored, _)) = (Cells::new(rules.shape()), network.numbers.as_chunks::<{ Network::WIDTH }>());
        let mut men = Vec::new();
        for kind in rules.kinds() {
            let known = |(way, parts): (String, i16)| Some((network.ways.iter().position(|it| *it == way)?, parts));
            let ways: Vec<(usize, i16)> = ways_of(rules, kind).into_iter().filter_map(known).collect();
            for is_enemy in [false, true] {
                men.extend((0..cells.count()).map(|cell| {
                    let mut sums = [0; Network::WIDTH];
                    for &(way, parts) in &ways {
                        let row = &stored[Network::first_row(&cells, way, is_enemy) + cell];
                        sums.iter_mut()
                            .zip(row)
                            .for_each(|(sum, &number)| *sum += i32::from(number) * i32::from(parts));
                    }
                    Row(sums.map(|sum| (sum / i32::from(Network::WHOLE_WAY)) as i16))
                }));
            }
        }
        Layers {
            bias: Row(stored[Network::BIAS_ROW]),
            output: std::array::from_fn(|side| Row(stored[Network::OUTPUT_ROWS + side])),
            offset: network.offset.into(),
            signals: std::array::from_fn(|signal| Row(stored[Network::SIGNAL_ROWS + signal])),
            cells,
            men,
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut Row, side: Color, piece: Piece, [square, near]: [u16; 2], times: i16) {
        let first = (2 * piece.kind().index() + usize::from(piece.color() != side)) * self.cells.count();
        sums.add(&self.men[first + usize::from(square)], times);
        sums.add(&self.men[first + usize::from(near)], times);
    }

    #[inline(always)]
    fn sums_of<B: Bits>(&self, side: Color, board: &Board<B>, tables: &Tables<B>) -> Row {
        let (cells, mut sums) = (self.cells.seen_by(side, board.kings[side].index()), self.bias);
        for square in board.occupied().squares() {
            self.add(&mut sums, side, board.at(square), cells[square.index()], 1);
        }
        if seldom(board.held_kinds[Color::White] | board.held_kinds[Color::Black] != 0) {
            for piece in tables.definition.all_pieces() {
                self.add(&mut sums, side, piece, cells[self.cells.hand()], board.hands[piece].into());
            }
        }
        sums
    }

    pub(in crate::eval) fn fresh<B: Bits>(&self, board: &Board<B>, tables: &Tables<B>) -> Sums {
        ByColor::from_fn(|side| self.sums_of(side, board, tables))
    }

    /// Works out the sums after a move, which has been made on `board`.
    #[inline(always)]
    pub(in crate::eval) fn follow<B: Bits>(
        &self,
        [before, after]: [&mut Sums; 2],
        board: &Board<B>,
        tables: &Tables<B>,
        changes: &Changes,
    ) {
        tuned!(tables.cpu, {
            let mover = changes.put[0].piece;
            for side in Color::BOTH {
                if seldom(tables.royal.has(mover.kind()) && mover.color() == side || changes.is_partial) {
                    after[side] = self.sums_of(side, board, tables);
                    continue;
                }
                let (cells, mut sums) = (self.cells.seen_by(side, board.kings[side].index()), before[side]);
                changes.for_each(
                    #[inline(always)]
                    |man, count| self.add(&mut sums, side, man.piece, cells[man.square.index()], count as i16),
                );
                if let Some((piece, count)) = changes.hand {
                    self.add(&mut sums, side, piece, cells[self.cells.hand()], count.into());
                }
                after[side] = sums;
            }
        })
    }

    /// Centipawns for the side to move.
    #[inline(always)]
    pub(in crate::eval) fn score(&self, cpu: Cpu, sums: &Sums, signals: &Signals, turn: Color) -> i32 {
        tuned!(cpu, |cpu| {
            let output = |side: Color| &self.output[usize::from(side != turn)];
            let total = match cpu {
                #[cfg(target_arch = "x86_64")]
                _ if let Some(simd) = cpu.avx2() => {
                    let counts = each!(|side| signals.doubled(simd, !side));
                    super::avx2::weighed(simd, sums, &self.signals, &counts, each!(|side| output(side)))
                }
                _ => Color::BOTH.into_iter().fold(0_i32, |total, side| {
                    let mut sums = sums[side];
                    for (signal, row) in self.signals.iter().enumerate() {
                        sums.add(row, signals.of(!side, signal).into());
                    }
                    total.wrapping_add(sums.weighed_by(output(side)))
                }),
            };
            self.offset + total / OUTPUT_SCALE
        })
    }
}
