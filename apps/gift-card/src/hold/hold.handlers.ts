import { CommitGifts, PinGifts, ReleaseGifts, ReserveGifts } from '@holdfast/contracts';
import { OnMessage, type Received } from '@holdfast/messaging';
import type { Command } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { commitGifts, pinGifts, releaseGifts, reserveGifts, type Commit, type Reserve } from './hold.rules';

@Controller()
export class HoldHandlers {
  @OnMessage(ReserveGifts)
  reserve(reserve: Reserve, { storeId, actor }: Received): Command {
    return reserveGifts(reserve, { storeId, keyId: actor });
  }

  @OnMessage(PinGifts)
  pin({ checkoutId }: { checkoutId: string }): Command {
    return pinGifts(checkoutId);
  }

  @OnMessage(CommitGifts)
  commit(commit: Commit): Command {
    return commitGifts(commit);
  }

  @OnMessage(ReleaseGifts)
  release({ checkoutId }: { checkoutId: string }): Command {
    return releaseGifts(checkoutId);
  }
}
