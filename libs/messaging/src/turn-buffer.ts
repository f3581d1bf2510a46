/** Gathers what is added for each key during one turn of the event loop, so that it can leave as one message. */
export class TurnBuffer<Item> {
  private groups = new Map<string, Item[]>();

  constructor(private readonly send: (key: string, items: Item[]) => void) {}

  add(key: string, item: Item): void {
    if (this.groups.size === 0) setImmediate(() => this.flush());
    const group = this.groups.get(key);
    if (group) group.push(item);
    else this.groups.set(key, [item]);
  }

  private flush(): void {
    const { groups } = this;
    this.groups = new Map();
    for (const [key, items] of groups) this.send(key, items);
  }
}
