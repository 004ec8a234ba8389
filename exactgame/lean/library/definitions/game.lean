open Lean.Grind in
/-- Any ordered field. The real numbers are one, and so are the rationals. -/
class OrderedField (K : Type) extends Field K, LE K, LT K,
  Std.IsLinearOrder K, Std.LawfulOrderLT K, OrderedRing K

instance : OrderedField Rat := {}

attribute [local instance] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast
open scoped Classical
noncomputable section

variable {K S : Type} [OrderedField K]

/-- A rational number, as a member of the field. -/
def ofRat (q : Rat) : K := (q.num : K) / (q.den : K)

inductive Player | one | two

def Player.other : Player → Player
  | one => two
  | two => one

/-- A zero-sum game: each player's strategies, and what player two pays to player one. -/
structure Game (K S : Type) where
  IsStrategy : Player → S → Prop
  payoff : S → S → K

/-- The payoff when the player uses `own`, and the opponent uses `reply`. -/
def Game.outcome (g : Game K S) : Player → S → S → K
  | .one, own, reply => g.payoff own reply
  | .two, own, reply => g.payoff reply own

/-- The payoff `a` is at least as good for the player as `b`. -/
def AsGood : Player → K → K → Prop
  | .one, a, b => b ≤ a
  | .two, a, b => a ≤ b

/-- `s` is a strategy of the player, and does as well as `v` against every strategy. -/
def Secures (g : Game K S) (p : Player) (s : S) (v : K) : Prop :=
  g.IsStrategy p s ∧ ∀ reply, g.IsStrategy p.other reply → AsGood p (g.outcome p s reply) v

/-- The player can secure `v`, or come as near to it as they like. -/
def CanSecure (g : Game K S) : Player → K → Prop
  | .one, v => ∀ ε, 0 < ε → ∃ s, Secures g .one s (v - ε)
  | .two, v => ∀ ε, 0 < ε → ∃ s, Secures g .two s (v + ε)

def HasValue (g : Game K S) (v : K) : Prop :=
  CanSecure g .one v ∧ CanSecure g .two v

def IsOptimal (g : Game K S) (p : Player) (s : S) : Prop :=
  ∃ v, HasValue g v ∧ Secures g p s v

/-- The game has the value `v`, and `x` and `y` secure it. -/
def IsSolution (g : Game K S) (v : K) (x y : S) : Prop :=
  HasValue g v ∧ Secures g .one x v ∧ Secures g .two y v

/-- `n` probabilities. -/
def IsDistribution (n : Nat) (x : List K) : Prop :=
  x.length = n ∧ (∀ a ∈ x, 0 ≤ a) ∧ x.sum = 1

/-- The sum of the products of two lists, entry by entry. -/
def dot : List K → List K → K
  | a :: x, b :: y => a * b + dot x y
  | _, _ => 0

/-- The `i`-th entry of a list, counted from 0. -/
def nth {α : Type} [OfNat α 0] (l : List α) (i : Nat) : α := l.getD i 0

def maxOf (a b : K) : K := if a ≤ b then b else a
def minOf (a b : K) : K := if a ≤ b then a else b
def absOf (a : K) : K := if 0 ≤ a then a else -a
def signOf (a : K) : K := if 0 < a then 1 else if a < 0 then -1 else 0
def ifThen (c : Prop) (a b : K) : K := if c then a else b
