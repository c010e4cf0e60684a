// Generates FEEL expressions from a seed, by type. A form is text in which `<type>` stands for an operand.

const each = (names, form) => names.split(',').map((name) => form.replaceAll('%', name));
const COMPARISONS = '=,!=,<,<=,>,>=';

const LEAVES = {
  number: ['0', '1', '2', '3', '7', '12', '-1', '-4', '0.5', '2.25', '-1.5', 'total', 'order.count'],
  position: ['1', '2', '-1', '-2'],
  string: ['""', '"a"', '"ab"', '"Banana"', '"a b"', '"é"', '"1,2"', 'name', 'order.id'],
  pattern: ['"a"', '"[a-c]+"', '"^B"', '"n."', '"a|b"', '","'],
  boolean: ['true', 'false', 'paid'],
  list: ['[1, 2]', '[3, 1, 2]', '[2, 2, 5, -1]', 'sizes'],
  context: ['{a: 1}', '{a: 2, b: a + 1}'],
  range: ['[1..3]', '(1..7]', '[0..2)', '(3..12)', '[3..7]'],
  date: ['date("2024-02-29")', '@"2023-12-31"', 'date(2021, 1, 3)', '@"1999-07-15"'],
  moment: ['@"2024-03-01T00:30:00+02:00"', 'date and time("2024-02-29T22:30:00Z")', '@"2020-01-31T08:00:05-05:00"'],
  days: ['@"P1D"', 'duration("PT36H")', '@"-P40D"', '@"PT90M"'],
  months: ['@"P1M"', 'duration("P1Y2M")', '@"-P2Y"'],
};

const BRANCHES = {
  number: [
    ...each('+,-,*', '(<number> % <number>)'),
    ...each('2,4,-8', '(<number> / %)'),
    ...each('abs,floor,ceiling', '%(<number>)'),
    ...each('count,sum,min,max,median', '%(<list>)'),
    ...each('year,month,day,weekday', '(<date>).%'),
    ...each('hour,minute,second,day', '(<moment>).%'),
    ...each('day of year,week of year', '%(<date>)'),
    ...each('decimal,round up,round down,round half up,round half down', '%(<number>, 1)'),
    ...each('days,hours,minutes', '(<days>).%'),
    ...each('years,months', '(<months>).%'),
    '(-(<number>))',
    '((<number>) ** 2)',
    'modulo(<number>, <position>)',
    'string length(<string>)',
    '(<list>)[<position>]',
    '(<context>).a',
    'get value(<context>, "a")',
    '(if <boolean> then <number> else <number>)',
    '(function(x, y) x - y)(y: <number>, x: <number>)',
  ],
  string: [
    ...each('upper case,lower case', '%(<string>)'),
    ...each('before,after', 'substring %(<string>, <string>)'),
    ...each('day of week,month of year', '%(<date>)'),
    ...each('number,boolean,date,moment,days,months', 'string(<%>)'),
    '(<string> + <string>)',
    'substring(<string>, <position>)',
    'substring(<string>, <position>, 2)',
    'replace(<string>, <pattern>, "-")',
    'string join(split(<string>, <pattern>), <string>)',
  ],
  boolean: [
    ...['number', 'string', 'date', 'moment', 'days', 'months'].flatMap((type) =>
      each(COMPARISONS, `(<${type}> % <${type}>)`),
    ),
    ...each('list,context,boolean', '(<%> = <%>)'),
    ...each('and,or', '(<boolean> % <boolean>)'),
    ...each('and,or', '(<boolean> % null)'),
    ...each('contains,starts with,ends with', '%(<string>, <string>)'),
    ...each('some,every', '(% x in <list> satisfies x > <number>)'),
    ...each('all,any', '%([<boolean>, <boolean>])'),
    ...each('odd,even', '%(floor(<number>))'),
    ...each('before,after,meets,met by,overlaps,includes,during,starts,finishes,coincides', '%(<range>, <range>)'),
    ...each('number,string,boolean', '(<number> instance of %)'),
    'not(<boolean>)',
    '(<number> in <range>)',
    '(<number> in (<number>, <range>))',
    '(<number> between <number> and <number>)',
    'list contains(<list>, <number>)',
    'matches(<string>, <pattern>)',
  ],
  list: [
    ...each('reverse,distinct values,mode', '%(<list>)'),
    ...each('concatenate,union', '%(<list>, <list>)'),
    ...each('sublist,remove', '%(<list>, <position>)'),
    ...each('insert before,list replace', '%(<list>, <position>, <number>)'),
    ...each('append,index of', '%(<list>, <number>)'),
    '[<number>, <number>, <number>]',
    'flatten([<list>, [<list>]])',
    '(<list>)[item > <number>]',
    '(for x in <list> return x * <number>)',
    '(for x in <position>..<position>, y in <list> return x + y)',
    'sort(<list>, function(x, y) x < y)',
    '[<context>, <context>].a',
  ],
  context: [
    '{a: <number>, c: <string>}',
    'context put(<context>, "b", <list>)',
    'context merge([<context>, <context>])',
    'context(get entries(<context>))',
  ],
  date: [...each('+,-', '(<date> % <months>)'), ...each('+,-', '(<date> % <days>)'), 'date(<moment>)'],
  moment: [...each('+,-', '(<moment> % <months>)'), ...each('+,-', '(<moment> % <days>)')],
  days: ['(<date> - <date>)', '(<moment> - <moment>)', '(<days> + <days>)', '(<days> * <position>)', 'abs(<days>)'],
  months: ['(<months> - <months>)', '(<months> * <position>)', 'years and months duration(<date>, <date>)'],
};

export const VARIABLES = { total: 120.5, name: 'Ada', paid: true, sizes: [4, 8, 6], order: { id: 'A-1', count: 5 } };

/** Each expression is `{ text, form, operands }`, and so is each of its operands. */
export function* expressions(seed, count) {
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  function make(type, depth) {
    const form = pick(depth > 0 && type in BRANCHES ? BRANCHES[type] : LEAVES[type]);
    const operands = [];
    const text = form.replace(/<(\w+)>/g, (_, inner) => {
      operands.push(make(inner, depth - pick([1, 1, 2])));
      return operands.at(-1).text;
    });
    return { text, form, operands };
  }
  while (count-- > 0) yield make(pick(['number', 'string', 'boolean', 'boolean', 'list', 'context']), 3);
}
