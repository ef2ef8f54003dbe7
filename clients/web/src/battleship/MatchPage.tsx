import { ArrowLeft, Eye, Ship } from "lucide-react";
import { Link, useNavigate, useParams } from "react-router";
import { SignInLink } from "../account/SignInLink";
import { useAccount } from "../api/account";
import { useAdoption } from "../games/useAdoption";
import { useGame } from "../games/useGame";
import { Match_Phase } from "../gen/gridworks/game/v1/battleship_pb.js";
import { Badge } from "../ui/Badge";
import { buttonClass } from "../ui/Button";
import { Loading } from "../ui/Notice";
import { MessagePage, Page, usePageTitle } from "../ui/Page";
import { Battle } from "./match/Battle";
import { DeleteMatch } from "./match/DeleteMatch";
import { MatchBanner } from "./match/MatchBanner";
import { isPlayer, standingOf, titleOf, type MatchProps } from "./match/matchView";
import { Placing } from "./match/Placing";
import { Rules } from "./match/Rules";

function LoadingPage({ failure }: { failure: Error | null | undefined }) {
  return (
    <Page title="Battleship match">
      <Loading failure={failure} />
    </Page>
  );
}

/** A match that is the viewer's own looks like anyone else's once they have signed out. */
function SignInOffer() {
  if (useAccount().user !== null) return null;
  return (
    <p className="text-sm text-muted">
      Is this match yours? <SignInLink className="font-medium text-accent underline" /> to take your
      seat.
    </p>
  );
}

function MissingPage() {
  return (
    <MessagePage
      title="Match not found"
      emblem={<Ship aria-hidden className="size-12 text-accent" />}
    >
      <p className="text-sm text-muted">
        It was deleted, it is someone else’s, or the link is incomplete.
      </p>
      <SignInOffer />
      <Link to="/battleship" className={buttonClass("primary")}>
        Go to Battleship
      </Link>
    </MessagePage>
  );
}

function MatchScreen(props: MatchProps) {
  const { gameId, match } = props;
  const navigate = useNavigate();
  // Shows whose turn it is from another tab.
  usePageTitle(`${standingOf(match).text} · ${titleOf(match)}`);

  const actions = (
    <div className="flex items-center gap-1">
      <Link to="/battleship#matches" className={buttonClass("ghost")}>
        <ArrowLeft aria-hidden className="size-4" />
        My matches
      </Link>
      {isPlayer(match) ? (
        <DeleteMatch gameId={gameId} match={match} onConfirm={() => void navigate("/battleship")} />
      ) : (
        <Badge>
          <Eye aria-hidden className="size-3.5" />
          Watching
        </Badge>
      )}
    </div>
  );
  const placing = isPlayer(match) && match.phase === Match_Phase.PLACING;
  return (
    <Page title={titleOf(match)} actions={actions}>
      <MatchBanner {...props} />
      {!isPlayer(match) && <SignInOffer />}
      {match.joinable ? <Rules /> : placing ? <Placing {...props} /> : <Battle {...props} />}
    </Page>
  );
}

function LiveMatch({ gameId }: { gameId: string }) {
  const { game, pending, play, failure, missing } = useGame(gameId);
  if (!game && !missing) return <LoadingPage failure={failure} />;
  if (missing || game?.state.case !== "match") return <MissingPage />;
  return <MatchScreen gameId={gameId} match={game.state.value} pending={pending} play={play} />;
}

export default function MatchPage() {
  const { id = "" } = useParams();
  const { settled, failure } = useAdoption();
  return settled ? <LiveMatch key={id} gameId={id} /> : <LoadingPage failure={failure} />;
}
