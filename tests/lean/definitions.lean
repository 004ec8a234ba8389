/-! Each definition is tried on what it should admit and what it should not, without the checkers.
The payoffs here are worked out by hand from the rules. -/

def pennies : Game Rat (List Rat) := matrixGame [[1, -1], [-1, 1]]

example : (ofRat (-2/3) : Rat) = -2/3 := by decide +kernel
example : row![1, -2/3, 0] = [1, -2/3, 0] := by decide +kernel
example : between (1/2) 3 = [1, 2, 3] ∧ between 2 1 = [] := by decide +kernel
example : quotient (-7) 2 = -4 ∧ remainder (-7) 2 = 1 ∧ sign (-2) = -1 := by decide +kernel
example : factorial 4 = 24 ∧ binomial 5 2 = 10 ∧ binomial 2 3 = 0 := by decide +kernel
example : maxOf (1 : Rat) 2 = 2 ∧ minOf (1 : Rat) 2 = 1 ∧ absOf (-3 : Rat) = 3 := by
  simp only [maxOf, minOf, absOf]; grind
example : signOf (-3 : Rat) = -1 ∧ signOf (0 : Rat) = 0 ∧ ifThen False (1 : Rat) 2 = 2 := by
  simp only [signOf, ifThen]; grind

example : IsDistribution 2 [(1/3 : Rat), 2/3] ∧ ¬IsDistribution 2 [(2 : Rat), -1] ∧
    ¬IsDistribution 2 [(1 : Rat)] ∧ ¬IsDistribution 2 [(1 : Rat), 1] := by
  unfold IsDistribution; decide +kernel

example : (matrixGame [[1, 2, 3], [4, 5, (6 : Rat)]]).payoff [0, 1] [1/2, 0, 1/2] = 5 := by
  decide +kernel

theorem heads (p) : pennies.IsStrategy p [1, 0] := by
  cases p <;> (show _ ∧ _; decide +kernel)
theorem tails (p) : pennies.IsStrategy p [0, 1] := by
  cases p <;> (show _ ∧ _; decide +kernel)

example : ¬Secures pennies .one [1, 0] 0 :=
  fun h => absurd (show (0 : Rat) ≤ pennies.payoff [1, 0] [0, 1] from h.2 _ (tails _)) (by decide +kernel)
example : ¬Secures pennies .two [1, 0] 0 :=
  fun h => absurd (show pennies.payoff [1, 0] [1, 0] ≤ 0 from h.2 _ (heads _)) (by decide +kernel)

/-- A game has one value at most, so `HasValue`, `IsSolution` and `IsOptimal` say something. -/
example {K S} [OrderedField K] (g : Game K S) (v w : K) (h : HasValue g v) (k : HasValue g w) : v = w :=
  Std.le_antisymm (weak_duality h.1 k.2) (weak_duality k.1 h.2)

example : (⟨2, [[1, 2]], [2]⟩ : Polytope Rat).Contains [1, 1/2] ∧
    ¬(⟨2, [[1, 2]], [2]⟩ : Polytope Rat).Contains [1, 1] ∧
    ¬(⟨2, [[1, 2]], [2]⟩ : Polytope Rat).Contains [4, -1] := by
  unfold Polytope.Contains; decide +kernel

def sizes : Player → List Nat | .one => [2] | .two => [3]
def small : Tree Rat := .node (.chance [1/4, 3/4]) [
  .leaf 8, .pays 1 (.node (.one 0) [.leaf 0, .node (.two 0) [.leaf 4, .leaf 6, .leaf 10]])]

example : (treeGame sizes small).payoff [[1/2, 1/2]] [[0, 1, 0]] = 5 := by decide +kernel
example : (treeGame sizes small).IsStrategy .two [[0, 1, 0]] := by
  simp only [treeGame, IsDistribution]; decide +kernel
example : ¬(treeGame sizes small).IsStrategy .one [[0, 1, 0]] := by
  simp only [treeGame, IsDistribution]; decide +kernel
example : plans [2, 3] = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]] := by decide
example : (planGame sizes small).payoff [(1/2, [0]), (1/2, [1])] [(1, [1])] = 5 := by decide +kernel

def lee : Game Rat (List (Rat × List Int)) := boardGame [1, 2, -3] [1, 0, 0] (fun _ => [1, -1]) 3

/-- Lee's own example: the chip lands on 2, 1, 2, -3, 2 and -3. -/
example : lee.payoff [(1, [1, 1, -1])] [(1, [-1, 1, 1])] = 1 := by decide +kernel
example : lee.IsStrategy .two [(1/2, [1, 1, -1]), (1/2, [-1, 1, 1])] ∧
    ¬lee.IsStrategy .one [(1, [1, 1])] ∧ ¬lee.IsStrategy .one [(1, [1, 1, 2])] := by
  simp only [lee, boardGame, mixedGame, IsDistribution, List.forall_mem_cons, List.not_mem_nil,
    false_imp_iff, implies_true]
  refine ⟨⟨?_, ?_, ?_, ?_⟩, ?_, ?_⟩ <;> decide +kernel
example : repeating [5] [1, 2] [7] 6 = [5, 1, 2, 1, 2, 7] := by decide

def duel : Game Rat (List (Rat × List Rat)) :=
  squareGame (fun _ => 1) (fun x => nth x 0 ≤ 1/2) (fun y => nth y 0 ≤ 1)
    fun x y => nth x 0 - 2 * nth y 0

example : duel.payoff [(1, [1/2])] [(1/2, [0]), (1/2, [1])] = -1/2 := by decide +kernel
example : duel.IsStrategy .two [(1, [1])] ∧ ¬duel.IsStrategy .one [(1, [1])] ∧
    ¬duel.IsStrategy .two [(1, [2])] := by
  simp only [duel, squareGame, mixedGame, IsDistribution]; decide +kernel

example : IsMixtureOf [[1, 0], [0, (1 : Rat)]] [1/3, 2/3] :=
  ⟨[1/3, 2/3], by unfold IsDistribution; decide +kernel, by decide +kernel⟩
example : ¬IsMixtureOf [[1, (0 : Rat)]] [0, 1]
  | ⟨[w], ⟨_, _, sum⟩, same⟩ => by
    have : (0 : Rat) = w * 1 + 0 := same 0 (by decide)
    have : w + 0 = 1 := sum
    grind
