/-- Who moves: chance with its probabilities, or a player at an information set, by its number. -/
inductive Mover (α : Type)
  | chance (probabilities : List α)
  | one (infoset : Nat)
  | two (infoset : Nat)

inductive Tree (α : Type)
  /-- The play ends, and player one is paid. -/
  | leaf (payoff : α)
  /-- Player one is paid, and the play goes on. -/
  | pays (payoff : α) (next : Tree α)
  | node (mover : Mover α) (children : List (Tree α))

def Mover.map {α β} (f : α → β) : Mover α → Mover β
  | chance probabilities => chance (probabilities.map f)
  | one i => one i
  | two i => two i

mutual
def Tree.map {α β} (f : α → β) : Tree α → Tree β
  | .leaf a => .leaf (f a)
  | .pays a next => .pays (f a) (next.map f)
  | .node mover children => .node (mover.map f) (Tree.mapAll f children)
def Tree.mapAll {α β} (f : α → β) : List (Tree α) → List (Tree β)
  | [] => []
  | t :: ts => t.map f :: Tree.mapAll f ts
end

/-- The probabilities of the moves. A behaviour strategy has a row for each information set. -/
def Mover.odds {α} (x y : List (List α)) : Mover α → List α
  | chance probabilities => probabilities
  | one i => x.getD i []
  | two i => y.getD i []

mutual
/-- The expected payoff, under the behaviour strategies `x` and `y`. -/
def Tree.expected (x y : List (List K)) : Tree K → K
  | .leaf a => a
  | .pays a next => a + next.expected x y
  | .node mover children => dot (mover.odds x y) (Tree.expectedAll x y children)
def Tree.expectedAll (x y : List (List K)) : List (Tree K) → List K
  | [] => []
  | t :: ts => t.expected x y :: Tree.expectedAll x y ts
end

/-- `actions` gives the number of actions at each of a player's information sets. -/
def treeGame (actions : Player → List Nat) (tree : Tree K) : Game K (List (List K)) where
  IsStrategy p s := s.length = (actions p).length ∧
    ∀ i < (actions p).length, IsDistribution (nth (actions p) i) (s.getD i [])
  payoff x y := tree.expected x y
