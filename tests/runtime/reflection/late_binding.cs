// `dynamic`, and compiled expression trees.
using System;
using System.Collections.Generic;
using System.Dynamic;
using System.Linq;
using System.Linq.Expressions;
using static Show;

class Scorer {
    public int Total { get; set; }
    public string Mark(int pins) => "int " + pins;
    public string Mark(string sign) => "string " + sign;
    public string Mark<T>(List<T> rolls) => "list of " + typeof(T).Name;
    public void Split(int pins, out int left, ref string note) { left = 10 - pins; note += "!"; }
    public int Sum(params int[] rolls) => rolls.Sum();
    public static Scorer operator +(Scorer a, int pins) => new Scorer {Total = a.Total + pins};
}

class Echo : DynamicObject {
    public override bool TryInvokeMember(InvokeMemberBinder binder, object[] arguments, out object result) {
        result = binder.Name + Text(arguments);
        return true;
    }
}

static class Program {
    static void Trees() {
        int bonus = 5;
        Expression<Func<int, string, string>> tree = (n, s) => n > 2 ? s.ToUpper() + (n + bonus) : new string('-', n);
        It(() => All(tree.Parameters, tree.Compile()(3, "x"), tree.Compile()(2, "x")));
        Expression<Func<int?, decimal, Func<int, object>>> nested = (a, b) => c => new {Sum = a + c, Half = b / 2, List = new[] {c}.Length};
        It(() => All(nested.Compile()(1, 5)(2), nested.Compile()(null, 1)(2)));
        ParameterExpression i = Expression.Parameter(typeof(int)), product = Expression.Variable(typeof(long));
        LabelTarget done = Expression.Label(typeof(long));
        var loop = Expression.Loop(
            Expression.IfThenElse(Expression.GreaterThan(i, Expression.Constant(1)),
                                  Expression.MultiplyAssignChecked(product, Expression.Convert(Expression.PostDecrementAssign(i), typeof(long))),
                                  Expression.Break(done, product)), done);
        var guarded = Expression.TryCatch(loop, Expression.Catch(typeof(OverflowException), Expression.Constant(-1L), Expression.Constant(true)));
        var factorial = Expression.Lambda<Func<int, long>>(
            Expression.Block(new[] {product}, Expression.Assign(product, Expression.Constant(1L)), guarded), i).Compile();
        It(() => All(factorial(20), factorial(21)));
        It(() => new[] {3, 1, 4, 1, 5}.AsQueryable().Where(n => n > 1).OrderBy(n => -n).Select(n => n * n));
    }

    static void Main() {
        Trees();
        dynamic scorer = new Scorer();
        foreach (dynamic value in All(7, "X", new List<double>(), 1.5))
            It(() => scorer.Mark(value));
        scorer.Total = 3;
        scorer += 4;
        It(() => scorer.Total * 1.5);
        It(() => scorer.Nothing);
        int left;
        string note = "split";
        scorer.Split(8, out left, ref note);
        It(() => All(left, note));
        It(() => scorer.Sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18));
        dynamic bag = new ExpandoObject();
        bag.Name = "lane";
        bag.Twice = (Func<int, int>)(n => 2 * n);
        It(() => bag.Name + bag.Twice(6));
        It(() => ((dynamic)new Echo()).Bowl(1, "two"));
    }
}
