"""Every event that a log can hold."""

from . import changes, journeys, moves, reactions, turns

AnyEvent = (
    turns.TurnStarted
    | turns.TurnEnded
    | turns.TurnResumed
    | turns.Refreshed
    | turns.ActionTaken
    | turns.ActionInterposed
    | turns.MoveOpened
    | turns.MoveAdjusted
    | turns.MoveResumed
    | turns.MoveClosed
    | turns.MoveLapsed
    | turns.PoolChanged
    | turns.Rolled
    | turns.Damaged
    | moves.Moved
    | moves.Jumped
    | moves.Slid
    | moves.Tunnelled
    | moves.Searched
    | moves.PostureChanged
    | moves.Routed
    | moves.Overlapped
    | moves.Retreated
    | moves.ModeSwitched
    | moves.UpkeepDue
    | moves.UpkeepPaid
    | moves.UpkeepWaived
    | moves.Sank
    | moves.Landed
    | moves.Fell
    | moves.Displaced
    | moves.Collided
    | moves.Teleported
    | moves.TrapTriggered
    | reactions.MovePaused
    | reactions.ReactionOffered
    | reactions.ReactionAnswered
    | reactions.ReactionsResumed
    | reactions.RulingRequested
    | reactions.Ruled
    | reactions.PassageOpened
    | journeys.Travelled
    | journeys.Rested
    | journeys.Embarked
    | journeys.Waited
    | journeys.Arrived
    | journeys.ParadoxCaused
    | journeys.Afflicted
    | journeys.Checked
    | journeys.ChallengeSet
    | journeys.ChallengeEnded
    | changes.CreatureAdded
    | changes.CreatureRemoved
    | changes.CreatureChanged
    | changes.Placed
    | changes.Hidden
    | changes.Revealed
    | changes.Reordered
    | changes.Painted
    | changes.DoorSet
    | changes.TrapSet
    | changes.TrapRemoved
    | changes.Noted
    | changes.Upgraded
    | changes.Undone
    | changes.Redone
)
