// System.Decimal: scale, rounding, limits, conversions, and a loan schedule.
using System;

static class Decimals
{
    const decimal YearlyRate = 0.0525m;

    static void Try(string name, Func<object> compute)
    {
        try { Console.WriteLine(name + " = " + compute()); }
        catch (Exception e) { Console.WriteLine(name + ": " + e.GetType().Name + ": " + e.Message); }
    }

    static void Repay(decimal balance, decimal payment)
    {
        for (int month = 1; balance > 0; month++)
        {
            decimal interest = Math.Round(balance * YearlyRate / 12, 2);
            decimal paid = Math.Min(payment, balance + interest);
            balance += interest - paid;
            Console.WriteLine("{0,2} {1,8:F2} {2,10:N2} {3,10}", month, interest, paid, balance);
        }
    }

    static decimal SquareRoot(decimal x)
    {
        decimal guess = x;
        for (int i = 0; i < 8; i++) guess = (guess + x / guess) / 2;
        return guess;
    }

    static void Main()
    {
        decimal tenth = 0.10m, three = 3, largest = decimal.MaxValue, zero = 0;
        Try("sum", () => tenth + 0.2m);
        Try("product", () => tenth * tenth * -three);
        Try("third", () => 1 / three);
        Try("remainder", () => 10.75m % three);
        Try("largest", () => largest - 1);
        Try("beyond", () => largest + 1);
        Try("by zero", () => three / zero);
        Try("to int", () => (int)(three * -2.9m));
        Try("to long", () => (long)largest);
        Try("to double", () => (double)(1 / three));
        Try("from double", () => new decimal(0.1) + new decimal(1.5f));
        Try("from NaN", () => new decimal(double.NaN));
        Try("parsed", () => decimal.Parse("-1,234.5000"));
        Try("bits", () => string.Join(",", decimal.GetBits(-123456789012.345m)));
        Try("equal", () => tenth == 0.1m && tenth.GetHashCode() == 0.1m.GetHashCode());
        Try("root", () => SquareRoot(2));

        foreach (decimal x in new[] { 2.5m, 3.5m, -2.5m, 0.05m })
        {
            Console.WriteLine(string.Join(" ", decimal.Round(x), decimal.Floor(x), decimal.Ceiling(x),
                                          decimal.Round(x, 1, MidpointRounding.AwayFromZero)));
        }

        Repay(5000, 850.50m);
    }
}
