/-! ### Matrices -/

/-- a·x + y, where the shorter list is filled up with zeros. -/
def addMultiple (a : Formula) (x : List Formula) : List Formula → List Formula :=
  x.rec id fun b _ rest y => y.rec (.mul a b :: rest []) fun c y _ => .add (.mul a b) c :: rest y

/-- The sum of the rows, each times its weight. The last is never skipped, as it gives the length. -/
def combination (x : List Formula) : List (List Formula) → List Formula :=
  x.rec (fun _ => []) fun a x rest A => A.casesOn [] fun row A =>
    (a.isZero && !A.isEmpty && !x.isEmpty).rec (addMultiple a row (rest A)) (rest A)

/-- What each of the opponent's coordinates pays against the strategy. -/
def prices (A : List (List Formula)) : Player → List Formula → List Formula
  | .one, x => combination x A
  | .two, y => A.map (.dot y)

theorem dot_addMultiple (a) : ∀ x y (t : List K), dot (vals env (addMultiple a x y)) t
    = a.val env * dot (vals env x) t + dot (vals env y) t
  | [], y, t => show dot (vals env y) t = _ * 0 + _ by grind
  | _ :: _, [], [] | _ :: _, _ :: _, [] => show (0 : K) = _ * 0 + 0 by grind
  | b :: x, [], e :: t => (congrArg (a.val env * b.val env * e + ·) (dot_addMultiple a x [] t)).trans <|
    show _ + (_ + 0) = _ * (b.val env * e + dot (vals env x) t) + 0 by grind
  | b :: x, c :: y, e :: t =>
    (congrArg ((a.val env * b.val env + c.val env) * e + ·) (dot_addMultiple a x y t)).trans <|
    show _ = _ * (b.val env * e + dot (vals env x) t) + (c.val env * e + dot (vals env y) t) by grind

theorem dot_combination (x A) (t : List K) :
    dot (vals env (combination x A)) t = bilinear (A.map (vals env)) (vals env x) t := by
  induction x generalizing A with
  | nil => rfl
  | cons a x ih =>
    cases A with
    | nil => rfl
    | cons row A =>
      show dot (vals env ((a.isZero && !A.isEmpty && !x.isEmpty).rec
        (addMultiple a row (combination x A)) (combination x A))) t = _
      cases z : a.isZero && !A.isEmpty && !x.isEmpty
      · exact (dot_addMultiple a row (combination x A) t).trans (by rw [ih]; rfl)
      · exact (ih A).trans (skip_zero (Bool.and_eq_true_iff.mp (Bool.and_eq_true_iff.mp z).1).1 ..)

theorem outcome_eq {g : Game K (List K)} {A : List (List Formula)}
    (h : g.payoff = bilinear (A.map (vals env))) (p s t) :
    g.outcome p (vals env s) t = dot t (vals env (prices A p s)) := by
  cases p
  · rw [dot_comm, prices, dot_combination, ← h]; rfl
  · simp only [Game.outcome, h, prices, bilinear, List.map_map, Function.comp_def, val_dot,
      dot_comm (vals env s)]

def side {α} (A : List (List α)) : Player → Nat
  | .one => A.length
  | .two => (A.headD []).length

def matrixChecker (A : List (List Formula)) : Checker (List Formula) Unit where
  isStrategy p := .distribution (side A p)
  payoff x y := .dot x (prices A .two y)
  secures p s v _ := .and (.distribution (side A p) s) <|
    .and (.ofBool (side A p.other == (prices A p s).length)) (.all (prices A p s) (.asGood p · v))

theorem matrix_isStrategy {A : List (List Formula)} {x} :
    (matrixGame (A.map (vals env))).IsStrategy p x ↔ IsDistribution (side A p) x := by
  cases p <;> cases A <;> simp [matrixGame, side]

theorem matrix_exact (env : Nat → K) (A) :
    (matrixChecker A).Exact env (matrixGame (A.map (vals env))) (vals env) where
  isStrategy p s := by simp [matrixChecker, matrix_isStrategy]
  payoff x y := val_dot.trans (outcome_eq rfl .two y _).symm
  sound p s v _ h := by
    simp [matrixChecker] at h
    refine ⟨matrix_isStrategy.mpr h.1, fun t ht => ?_⟩
    obtain ⟨length, pos, sum⟩ := matrix_isStrategy.mp ht
    have := asGood_dot (p := p) (v := v.val env) (a := vals env (prices A p s)) pos
      (by simpa using h.2.2) (by simp; omega)
    rwa [sum, Lean.Grind.Semiring.one_mul, ← outcome_eq (g := matrixGame _) rfl] at this

/-- This spares the kernel a comparison of two large tables. -/
theorem rational_exact (env : Nat → K) (A : List (List Rat)) :
    (matrixChecker (A.map (List.map .rat))).Exact env (matrixGame (A.map (List.map ofRat))) (vals env) := by
  have := matrix_exact env (A.map (List.map .rat))
  rwa [List.map_map, show vals env ∘ List.map .rat = List.map ofRat from funext fun _ => List.map_map] at this

/-- And this spares it a comparison of a formula's entries one by one. -/
theorem formula_exact {I J : Type} (env : Nat → K) (rows : List I) (columns : List J)
    (f : I → J → Formula) : (matrixChecker (rows.map fun i => columns.map (f i))).Exact env
      (matrixGame (rows.map fun i => columns.map fun j => (f i j).val env)) (vals env) := by
  simpa only [List.map_map, Function.comp_def] using
    matrix_exact env (rows.map fun i => columns.map (f i))
