// The sections about what pieces are worth.

// More pieces than this do not fit in a sentence.
const MOST_LISTED = 8;
const COMPANY = {
  levelling: "The strongest piece loses, for each further enemy piece of the weakest kind",
  copies: "A further copy of the strongest piece adds, beyond the copy before it",
  pawns: "A pawn gains, for each further strongest piece on the board",
  outnumbered: "A surplus of two strongest pieces loses, for each piece by which it is outnumbered",
};

// The unit's own value has no error, and so says nothing.
const measuredLetters = (values) => [...values.order].reverse().filter((letter) => values.values[letter] && margin(values.values[letter]) > 0);

function valuesAnswer(values) {
  const phrases = measuredLetters(values).map((letter) => {
    const { name, moves } = data.pieces[letter];
    const estimate = values.values[letter];
    return `${rounded(estimate.value, estimate)} for ${name === moves ? letter : `the ${name}`}`;
  });
  if (phrases.length === 0) return null;
  return `At ${values.unit}, the values ${phrases.length > MOST_LISTED ? `run from ${phrases[0]} to ${phrases.at(-1)}` : `are ${listed(phrases)}`}.`;
}

function tradeAnswer({ trade, score, worth, unit }) {
  return score && [`In ${trade}, the first army scores `, interval(scaled(score, 100)), " per cent", worth && [`, and its lead at ${unit} is `, interval(worth)], "."];
}

function budgetSection(values) {
  const { rungs, still_moving: moving } = values;
  const verdict = !moving ? "The upper rungs have too few games to tell whether the values have stopped moving."
    : moving.length > 0 ? `The top rung has clearly moved ${listed(moving)}.` : "The top rung has not clearly moved any value.";
  return section({ class: "wide", id: "budgets" }, "Values by budget", `The result is that of the largest budget, and one fit joins them all. ${verdict}`,
    html("div", { class: "multiples" }, measuredLetters(values).map((letter) =>
      html("figure", {}, html("figcaption", {}, named(letter)), budgetChart(rungs, letter)))),
    table(["Nodes a move", "Games", "Mean depth"], rungs.map(({ nodes, games, depth }) => [count(nodes), count(games), depth?.toFixed(1) ?? "not known"])));
}

function companySection(values) {
  const terms = Object.entries(COMPANY).filter(([key]) => values.company[key]);
  const hasMakings = Object.keys(values.by_adding).length > 0;
  const allowance = terms.length > 0 ? " With their company allowed for, the two should agree." : "";
  const budget = values.rungs.length > 1 ? ` These are the games at ${count(values.rungs[0].nodes)} nodes.` : "";
  return (terms.length > 0 || hasMakings) && section({ class: "wide", id: "company" }, "Company",
    terms.length > 0 && "A value is the price of a piece in a trade from the game's own array. Other company changes it by this much.",
    terms.length > 0 && table(["", values.unit], terms.map(([key, meaning]) => [meaning, interval(values.company[key])])),
    hasMakings && [
      html("p", {}, `A surplus is made by removing pieces from one side, or by adding them to the other.${allowance}${budget}`),
      table(["Piece", "By removing", "By adding"], measuredLetters(values).map((letter) =>
        [named(letter), interval(values.by_removing[letter]), interval(values.by_adding[letter])])),
    ]);
}

function valueSections(values) {
  if (!Object.values(values.values).every(Boolean)) {
    return section({ class: "wide" }, "Values", `The unit ${values.unit} has no clearly positive effect in these games, so nothing can be measured in it yet.`);
  }
  const published = values.published?.values ?? {};
  const held = Object.keys(values.in_hand).length > 0;
  const drifts = Object.values(values.deeper_play).every(Boolean);
  const rows = [
    ...values.order.map((letter) => ({ label: letter, estimate: values.values[letter], deeper: values.deeper_play[letter], published: published[letter] })),
    ...Object.entries(values.in_hand).map(([letter, estimate]) => ({ label: `${letter}@`, estimate })),
  ];
  const order = [...values.order].reverse();
  const extras = [
    ["bishop pair", values.bishop_pair, values.published?.bishop_pair], ...Object.entries(values.other_pairs).map(([letter, pair]) => [`pair of ${letter}`, pair]),
    ["tempo", values.tempo], ["castling", values.castling], ["first move", values.first_move], ["lead of White's army", values.army_gap], ["freed promotion", values.freed_promotion],
  ];
  const neighbours = order.slice(1).map((letter, index) => `${order[index]}-${letter}`);
  return [
    section({ id: "values" }, "Values", `With 95% intervals, from ${count(values.counted_games)} counted games.${drifts ? " Deeper play is the likely range with 16 times the search." : ""}`,
      table(["Piece", values.unit, ...(drifts ? ["Deeper play"] : []), "Published"], [
        ...order.map((letter) => [named(letter), interval(values.values[letter]), ...(drifts ? [range(values.deeper_play[letter])] : []), fixed(published[letter])]),
        ...extras.filter((extra) => extra[1]).map(([name, estimate, theirs]) => [name, interval(estimate), ...(drifts ? [""] : []), fixed(theirs)]),
      ])),
    section({}, "Measured and published", `Bars are our intervals${drifts ? ", and pale bands the ranges for deeper play" : ""}${held ? "; @ marks a piece in hand" : ""}.${values.published ? ` Diamonds: ${values.published.source}.` : ""}`,
      intervalChart(rows, values.unit)),
    values.rungs.length > 1 && budgetSection(values),
    companySection(values),
    section({ class: "wide" }, "Convergence by round", "Each value with its interval, as the games come in. The shaded rounds let the engine's beliefs settle, and are not counted.",
      html("div", { class: "multiples" }, measuredLetters(values).map((letter) =>
        html("figure", {}, html("figcaption", {}, named(letter)), convergenceChart(values, letter))))),
    section({ class: "wide" }, "Other views of the same games", "Two copies of a piece measure it faster than one, and the two estimates should agree.",
      table(["Piece", ...(held ? ["In hand"] : []), "In pawns", "Single copies", "Two copies", ...(drifts ? ["For each doubling of the search"] : []), "Engine believed"], order.map((letter) => [
        named(letter), ...(held ? [interval(values.in_hand[letter])] : []),
        ...[values.in_pawns, values.single_copies, values.double_copies, ...(drifts ? [values.per_doubling] : [])].map((view) => interval(view[letter])), fixed(values.believed[letter]),
      ]))),
    section({}, "Differences and even trades", "The trade of each size that is nearest to even is listed, if its interval holds zero.", table(["Armies", values.unit], [
      ...neighbours.map((key) => [key, interval(values.differences[key])]),
      ...values.even_trades.filter((even, index, all) => even.shape !== all[index - 1]?.shape).map((even) => [even.trade, interval(even.worth)]),
    ])),
    section({}, "Score against material", "Observed scores with 95% intervals, and the fitted curve.", scoreChart(data.curve, values)),
    lackOfFit(values.lack_of_fit),
  ];
}

function lackOfFit(lack) {
  if (!lack) return section({ class: "wide" }, "Lack of fit", "Too few imbalances were played to tell.");
  const patterns = lack.patterns.filter((pattern) => pattern.significant);
  const verdict = lack.p_value < 0.01 || patterns.length > 0 ? "The model does not fit exactly" : "There is no clear sign that the model fails";
  return section({ class: "wide", id: "fit" }, "Lack of fit",
    `${verdict}: p = ${lack.p_value.toFixed(3)} over all the tests. For single imbalances, χ² = ${lack.chi_squared.toFixed(0)} on ${lack.degrees_of_freedom} degrees of freedom. A * marks a gap beyond chance.`,
    patterns.length > 0 && table(["Pattern that the model misses", "z"], patterns.map(({ name, z }) => [name, `${z.toFixed(1)}*`])),
    table(["Imbalance", "Games", "Score", "Predicted", "z"], lack.worst.filter((misfit, index) => misfit.significant || index < 3).map((misfit) =>
      [misfit.imbalance, count(misfit.games), percent(misfit.score.value), percent(misfit.predicted), misfit.z.toFixed(1) + (misfit.significant ? "*" : "")])));
}

function tradeSection(trade) {
  return section({ class: "wide" }, "Head to head", `With 95% intervals, from ${count(trade.counted_games)} games. The other games give the values below, which fix the scale.`,
    table(["", "The first army"], [["Score, %", interval(scaled(trade.score, 100))], [`Lead at ${trade.unit}`, interval(trade.worth)]]));
}

function regressionSection({ phases, unit }) {
  const keys = [...new Set(phases.flatMap((phase) => Object.keys(phase.values)))];
  return section({ class: "wide" }, "Regression on quiet positions",
    `At ${unit}. This predicts results in ordinary games. It is not what a piece is worth, since engines give up material where they see compensation.`,
    table(["Piece", ...phases.map((phase) => `${phase.phase} (${count(phase.positions)})`)],
      keys.map((key) => [named(key), ...phases.map((phase) => interval(phase.values[key]))])));
}
