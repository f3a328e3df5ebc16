import type { Request } from "../api/generated";
import { Button } from "../design/Button";
import { useAnswering } from "./useAnswering";

interface Props {
  request: Request;
  /** Stands in for Approve while a part of the action is out of sight. */
  onReview?: () => void;
  onAnswer?: (taken: Promise<boolean>) => void;
  tabIndex?: number;
}

/**
 * Deny and Approve for one request. Give it a new `key` whenever the request or its place changes:
 * it then has new buttons, and takes no press that began before they had been seen.
 */
export function Answers({ request, onReview, onAnswer, tabIndex }: Props) {
  const { isOpen, watching, answerOnClick } = useAnswering(request, onAnswer);
  const shared = { tabIndex, disabled: !isOpen };
  return (
    <div className="answers" data-request={request.id} {...watching}>
      <Button {...shared} onClick={answerOnClick(false)}>
        Deny
      </Button>
      {onReview ? (
        <Button key="review" variant="primary" tabIndex={tabIndex} onClick={onReview}>
          Review
        </Button>
      ) : (
        <Button key="approve" variant="primary" {...shared} onClick={answerOnClick(true)}>
          Approve
        </Button>
      )}
    </div>
  );
}
