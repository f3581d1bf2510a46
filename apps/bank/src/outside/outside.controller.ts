import { Runner } from '@holdfast/event-store';
import { Route, type Call } from '@holdfast/http-api';
import { newId } from '@holdfast/ids';
import { existing, type Command } from '@holdfast/rules';
import { Controller } from '@nestjs/common';
import { sandboxChange } from '../sandbox-change';
import { CreateOutsideTransaction, OutsideTransaction, PostOutsideTransaction } from './outside.dto';
import { dropPending, Outside, postPending, transact } from './outside.rules';

@Controller()
export class OutsideController {
  constructor(private readonly runner: Runner) {}

  @Route('POST', '/v1/sandbox/card-transactions', {
    summary: 'Put a transaction from elsewhere on a bank card',
    access: 'admin',
    body: CreateOutsideTransaction,
    status: 201,
    returns: OutsideTransaction,
  })
  create(call: Call<CreateOutsideTransaction>): Promise<OutsideTransaction> {
    const { cardId, amount, description, pending = false, date } = call.body;
    const id = newId('otx');
    return this.run(call, id, transact(id, { cardId, amount, description }, pending, date));
  }

  @Route('POST', '/v1/sandbox/card-transactions/:id/post', {
    summary: 'Post a pending transaction',
    access: 'admin',
    body: PostOutsideTransaction,
    returns: OutsideTransaction,
  })
  post(call: Call<PostOutsideTransaction>): Promise<OutsideTransaction> {
    return this.run(call, call.id, postPending(call.id, call.body.amount, call.body.date));
  }

  @Route('POST', '/v1/sandbox/card-transactions/:id/drop', {
    summary: 'Let a pending transaction vanish',
    access: 'admin',
    returns: OutsideTransaction,
  })
  drop(call: Call): Promise<OutsideTransaction> {
    return this.run(call, call.id, dropPending(call.id));
  }

  private run(call: Call<unknown>, id: string, command: Command): Promise<OutsideTransaction> {
    return sandboxChange(this.runner, command, call.origin(id), (streams) => existing(streams.get(Outside, id)));
  }
}
