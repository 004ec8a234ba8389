syntax entry := ("-")? num ("/" num)?

/-- `row![1, -2/3]` is `[1, -2/3] : List Rat`. Lean reads a large table much faster in this form. -/
macro "row![" entries:entry,* "]" : term => do
  entries.getElems.foldrM (init := ← `(@List.nil Rat)) fun entry rest => do
    let `(entry| $[-%$minus]? $n $[/ $d]?) := entry | Lean.Macro.throwUnsupported
    let n ← if minus.isSome then `(Int.negOfNat (nat_lit $n)) else `(Int.ofNat (nat_lit $n))
    `(@List.cons Rat (mkRat $n (nat_lit $(d.getD (Lean.Syntax.mkNumLit "1")))) $rest)
