import ts from 'typescript';

/**
 * Rewrites `{ ...old, key }` as `{ ...null, ...old, key }`, which means the same.
 * The V8 of Node 20 gives each result of the first form a hidden class of its own, and all code that reads it slows down.
 */
export function withoutLeadingSpreads(source) {
  const starts = [];
  const visit = (node) => {
    const [first, second] = ts.isObjectLiteralExpression(node) ? node.properties : [];
    if (second && ts.isSpreadAssignment(first)) starts.push(first.pos);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('source.ts', source, ts.ScriptTarget.Latest));
  return [0, ...starts].map((start, index) => source.slice(start, starts[index])).join('...null,');
}
