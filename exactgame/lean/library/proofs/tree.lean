/-! ### Trees

The hint is a pure reply. Any other reply pays what that one does, plus a polynomial in its own
probabilities, with a term for each of its histories: what the last move there loses against the
pure reply. If no coefficient favours the opponent, the pure reply is a best one.
-/

/-- `term i a c later rest` is y·(c + later) + rest, where y is the chance of action a at set i. -/
inductive Regrets | nil | term (i a : Nat) (c : Formula) (later rest : Regrets)

namespace Regrets

def val (env : Nat → K) (y : List (List K)) : Regrets → K
  | nil => 0
  | term i a c later rest =>
    nth (y.getD i []) a * (c.val env + later.val env y) + rest.val env y

def insert (i a : Nat) (c : Formula) (merge : Regrets → Regrets) (r : Regrets) : Regrets :=
  r.rec (term i a c (merge nil) nil) fun j b d later rest _ inserted =>
    (i.beq j && a.beq b).rec (term j b d later inserted) (term j b (.add c d) (merge later) rest)

def merge (r : Regrets) : Regrets → Regrets :=
  r.rec id fun i a c _ _ later rest s => insert i a c later (rest s)

def harmless (p : Player) (r : Regrets) : Cond :=
  r.rec .yes fun _ _ c _ _ later rest => .and (.asGood p c 0) (.and later rest)

def branch (i : Nat) (best : Formula) : Nat → List (Formula × Regrets) → Regrets
  | _, [] => nil
  | a, r :: rs => term i a (.sub r.1 best) r.2 (branch i best (a + 1) rs)

variable {y : List (List K)}

theorem val_insert {i a c f} {x : K} (h : ∀ s, (f s).val env y = x + val env y s) (r : Regrets) :
    (insert i a c f r).val env y = nth (y.getD i []) a * (c.val env + x) + r.val env y := by
  induction r with
  | nil => simp only [insert, val, h, Lean.Grind.Semiring.add_zero]
  | term j b d later rest _ ih =>
    show val env y ((i.beq j && a.beq b).rec (term j b d later (insert i a c f rest)) _) = _
    cases same : i.beq j && a.beq b
    · simp only [val, ih]; exact Lean.Grind.AddCommMonoid.add_left_comm ..
    · obtain ⟨rfl, rfl⟩ : i = j ∧ a = b := by simpa using same
      simp only [val, h, val_add]; clear h ih; grind

theorem val_merge (r s : Regrets) : (r.merge s).val env y = r.val env y + s.val env y := by
  induction r generalizing s with
  | nil => exact (Lean.Grind.AddCommMonoid.zero_add _).symm
  | term i a c later rest h k =>
    refine (val_insert h (rest.merge s)).trans ?_
    rw [k, val, Lean.Grind.Semiring.add_assoc]

theorem of_harmless (pos : ∀ i a, 0 ≤ nth (y.getD i []) a) :
    ∀ r : Regrets, (r.harmless p).Holds env → AsGood p (r.val env y) 0
  | nil, _ => .refl
  | term i a c later rest, h => by
    have := (((holds_asGood.mp h.1).add (later.of_harmless pos h.2.1)).scale (pos i a)).add
      (rest.of_harmless pos h.2.2)
    simpa only [val, val_zero, Lean.Grind.Semiring.add_zero, Lean.Grind.Semiring.mul_zero] using this

def total (env : Nat → K) (y : List (List K)) (r : Formula × Regrets) : K :=
  r.1.val env + r.2.val env y

theorem val_branch {i best} (rs) (a) (long : (y.getD i []).length = a + rs.length) :
    dot ((y.getD i []).drop a) (rs.map (total env y))
      = ((y.getD i []).drop a).sum * best.val env + (branch i best a rs).val env y := by
  induction rs generalizing a with
  | nil => rw [List.drop_of_length_le (i := a) (Nat.le_of_eq long)]; show (0 : K) = 0 * _ + 0; grind
  | cons r rs ih =>
    rw [List.length_cons] at long
    have lt : a < (y.getD i []).length := by omega
    have entry : nth (y.getD i []) a = (y.getD i [])[a] := (List.getElem_eq_getD 0).symm
    rw [List.drop_eq_getElem_cons lt, ← entry, List.map_cons, dot, ih (a + 1) (by omega), branch,
      val, total, List.sum_cons, val_sub]
    clear ih entry long lt; grind

end Regrets

/-- The opponent's information set, or else the probabilities of the moves. -/
def Mover.seen (own : List (List Formula)) : Player → Mover Formula → Nat ⊕ List Formula
  | _, .chance probabilities => .inr probabilities
  | .one, .one i | .two, .two i => .inr (own.getD i [])
  | .one, .two i | .two, .one i => .inl i

section
variable (p : Player) (own : List (List Formula)) (picks sizes : List Nat)

mutual
/-- What the pure reply pays from here on, and the regrets, both times `reach`. -/
def Tree.regrets (reach : Formula) : Tree Formula → Formula × Regrets
  | .leaf a => (.mul reach a, .nil)
  | .pays a next => (.add (.mul reach a) (next.regrets reach).1, (next.regrets reach).2)
  | .node mover children => (mover.seen own p).rec
    (fun i =>
      let results := Tree.regretsEach reach children
      let best := (results.getD (nth picks i) (0, .nil)).1
      (best, .branch i best 0 results))
    fun odds => Tree.regretsSum reach odds children
def Tree.regretsEach (reach : Formula) : List (Tree Formula) → List (Formula × Regrets)
  | [] => []
  | t :: ts => t.regrets reach :: Tree.regretsEach reach ts
def Tree.regretsSum (reach : Formula) (odds : List Formula) : List (Tree Formula) → Formula × Regrets
  | [] => (0, .nil)
  | t :: ts => odds.casesOn (0, .nil) fun c odds =>
    let first := t.regrets (.mul reach c); let rest := Tree.regretsSum reach odds ts
    bif c.isZero then rest else (.add first.1 rest.1, first.2.merge rest.2)
end

mutual
/-- Whether each of the opponent's nodes has a child for each action. -/
def Tree.fits : Tree Formula → Bool
  | .leaf _ => true
  | .pays _ next => next.fits
  | .node mover children => Tree.allFit children &&
    (mover.seen own p).rec (fun i => sizes[i]? == some children.length) fun _ => true
def Tree.allFit : List (Tree Formula) → Bool
  | [] => true
  | t :: ts => t.fits && Tree.allFit ts
end

variable {p own picks sizes} {x y reply : List (List K)}
  (rows : ∀ i n, sizes[i]? = some n → IsDistribution n (reply.getD i []))
  (odds : ∀ mover : Mover Formula,
    (mover.map (·.val env)).odds x y = (mover.seen own p).elim (reply.getD · []) (vals env))

theorem dot_scale (c : K) : ∀ a b : List K, dot a (b.map (c * ·)) = c * dot a b
  | [], _ | _ :: _, [] => (Lean.Grind.Semiring.mul_zero c).symm
  | _ :: a, _ :: b => by simp only [List.map_cons, dot, dot_scale c a b]; grind

theorem Tree.length_regretsEach (reach) :
    ∀ ts, (Tree.regretsEach p own picks reach ts).length = ts.length
  | [] => rfl
  | _ :: ts => congrArg (· + 1) (Tree.length_regretsEach reach ts)

include rows odds
set_option linter.unusedSectionVars false
mutual
theorem Tree.total_regrets (reach : Formula) : ∀ t : Tree Formula, t.fits p own sizes →
    Regrets.total env reply (t.regrets p own picks reach)
      = reach.val env * (t.map (·.val env)).expected x y
  | .leaf _, _ => Lean.Grind.Semiring.add_zero _
  | .pays a next, h => (Lean.Grind.Semiring.add_assoc ..).trans <|
    (congrArg _ (next.total_regrets reach h)).trans (Lean.Grind.Semiring.left_distrib ..).symm
  | .node mover children, h => by
    obtain ⟨h, size⟩ := Bool.and_eq_true_iff.mp h
    rw [Tree.map, Tree.expected, odds, Tree.regrets]
    generalize mover.seen own p = seen at size
    cases seen with
    | inr row => exact Tree.total_regretsSum reach row children h
    | inl i =>
      obtain ⟨length, -, sum⟩ := rows i _ (eq_of_beq size)
      rw [← dot_scale, ← Tree.total_regretsEach reach children h]
      refine Eq.trans ?_ (Regrets.val_branch (i := i) (best := ((Tree.regretsEach p own picks reach
        children).getD (nth picks i) (0, .nil)).1) _ 0 (by rw [Tree.length_regretsEach]; omega)).symm
      rw [List.drop_zero, sum, Lean.Grind.Semiring.one_mul]; rfl
theorem Tree.total_regretsEach (reach : Formula) : ∀ ts, Tree.allFit p own sizes ts →
    (Tree.regretsEach p own picks reach ts).map (Regrets.total env reply)
      = (Tree.expectedAll x y (Tree.mapAll (·.val env) ts)).map (reach.val env * ·)
  | [], _ => rfl
  | t :: ts, h =>
    have h := Bool.and_eq_true_iff.mp h
    congr (congrArg List.cons (t.total_regrets reach h.1)) (Tree.total_regretsEach reach ts h.2)
theorem Tree.total_regretsSum (reach : Formula) : ∀ row ts, Tree.allFit p own sizes ts →
    Regrets.total env reply (Tree.regretsSum p own picks reach row ts)
      = reach.val env * dot (vals env row) (Tree.expectedAll x y (Tree.mapAll (·.val env) ts))
  | [], [], _ | _ :: _, [], _ | [], _ :: _, _ =>
    (Lean.Grind.Semiring.add_zero _).trans (Lean.Grind.Semiring.mul_zero _).symm
  | c :: row, t :: ts, h => by
    have fit := Bool.and_eq_true_iff.mp h
    have first := t.total_regrets (.mul reach c) fit.1
    have rest := Tree.total_regretsSum reach row ts fit.2
    have zero : c.isZero → c.val env = 0 := val_isZero
    show Regrets.total env reply (bif c.isZero then _ else _) = _ * (c.val env * _ + dot (vals env row) _)
    clear rows odds h fit
    cases z : c.isZero <;>
      simp only [cond, Regrets.total, Regrets.val_merge, val_add, val_mul] at first rest ⊢ <;> grind
end

end

def Cond.behaviour (sizes : List Nat) (s : List (List Formula)) : Cond :=
  .and (.ofBool (s.length == sizes.length))
    (.all (List.range sizes.length) fun i => .distribution (nth sizes i) (s.getD i []))

def treeChecker (actions : Player → List Nat) (tree : Tree Formula) :
    Checker (List (List Formula)) (List Nat) where
  isStrategy p := .behaviour (actions p)
  payoff x y := tree.formula x y
  secures p s v picks := .and (.behaviour (actions p) s) <|
    .and (.ofBool (tree.fits p s (actions p.other))) <|
    .and ((tree.regrets p s picks (.num 1)).2.harmless p)
      (.asGood p (tree.regrets p s picks (.num 1)).1 v)

theorem holds_behaviour {actions : Player → List Nat} {tree : Tree K} {s} :
    (Cond.behaviour (actions p) s).Holds env ↔
      (treeGame actions tree).IsStrategy p (s.map (vals env)) := by
  simp only [Cond.behaviour, holds_and, holds_ofBool, holds_all, holds_distribution, treeGame,
    vals_getD, List.mem_range, List.length_map, beq_iff_eq]

theorem nth_nonneg {l : List K} (h : ∀ a ∈ l, 0 ≤ a) (i) : 0 ≤ nth l i := by
  rw [nth, List.getD_eq_getElem?_getD]
  cases e : l[i]?
  · exact Std.le_refl _
  · exact h _ (List.mem_of_getElem? e)

theorem tree_exact (env : Nat → K) (actions tree) : (treeChecker actions tree).Exact env
    (treeGame actions (tree.map (·.val env))) (List.map (vals env)) where
  isStrategy _ _ := holds_behaviour
  payoff x y := tree.val_formula x y
  sound p s v picks h := by
    refine ⟨holds_behaviour.mp h.1, fun reply ok => ?_⟩
    have rows (i n) (e : (actions p.other)[i]? = some n) : IsDistribution n (reply.getD i []) := by
      have := ok.2 i (List.getElem?_eq_some_iff.mp e).1
      rwa [nth, List.getD_eq_getElem?_getD, e] at this
    have pos (i) : ∀ a, 0 ≤ nth (reply.getD i []) a := nth_nonneg <| by
      by_cases lt : i < reply.length
      · exact (ok.2 i (ok.1 ▸ lt)).2.1
      · rw [List.getD_eq_getElem?_getD, List.getElem?_eq_none (by omega)]; nofun
    have good := (holds_asGood.mp h.2.2.2).add (Regrets.of_harmless pos _ h.2.2.1)
    rw [Lean.Grind.Semiring.add_zero] at good
    refine (congrArg (AsGood p · _) ?_).mp good
    cases p <;>
      refine (tree.total_regrets rows (fun mover => ?_) _ (holds_ofBool.mp h.2.1)).trans
        (Lean.Grind.Semiring.one_mul _) <;>
      cases mover <;> first | rfl | exact vals_getD ..

mutual
theorem Tree.map_rat : ∀ t : Tree Rat, (t.map Formula.rat).map (·.val env) = t.map ofRat
  | .leaf _ => rfl
  | .pays a next => congrArg (Tree.pays (ofRat a)) next.map_rat
  | .node mover children => by
    show Tree.node _ (Tree.mapAll _ (Tree.mapAll _ children)) = _
    rw [Tree.mapAll_rat children]
    cases mover <;> first | rfl | exact congrArg (fun odds => Tree.node (.chance odds) _) List.map_map
theorem Tree.mapAll_rat : ∀ ts, Tree.mapAll (·.val env) (Tree.mapAll Formula.rat ts) = Tree.mapAll ofRat ts
  | [] => rfl
  | t :: ts => congr (congrArg List.cons t.map_rat) (Tree.mapAll_rat ts)
end

/-- This spares the kernel a comparison of two large trees. -/
theorem rationalTree_exact (env : Nat → K) (actions) (tree : Tree Rat) :
    (treeChecker actions (tree.map .rat)).Exact env (treeGame actions (tree.map ofRat))
      (List.map (vals env)) :=
  tree.map_rat (env := env) ▸ tree_exact env actions _
