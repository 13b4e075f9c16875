// Switches on dense and sparse integers, longs, characters, strings and types.
using System;

static class Switches
{
    static string Dense(int n)
    {
        switch (n)
        {
            case -2: return "minus two";
            case -1: goto case 1;
            case 0: return "zero";
            case 1: return "unit";
            case 2: case 3: case 5: return "prime";
            case 6: goto default;
            case 1000: return "thousand";
            case int.MinValue: return "smallest";
            default: return "other";
        }
    }

    static int Wide(long n)
    {
        switch (n)
        {
            case 0: return 10;
            case 1: return 11;
            case 2: return 12;
            case 3: return 13;
            case (1L << 32) + 1: return 14;
            default: return -1;
        }
    }

    static int Pin(string name)
    {
        switch (name)
        {
            case null: return -2;
            case "": return -1;
            case "VCC": return 1;
            case "GND": return 2;
            case "RD": case "WR": return 3;
            case "A0": case "A1": case "A2": case "A3": return 4;
            case "D0": case "D1": return 5;
            default: return 0;
        }
    }

    static int CountNumbers(string text)
    {
        int count = 0;
        bool inside = false;
        foreach (char c in text)
            switch (c)
            {
                case '0': case '1': case '2': case '3': case '4':
                    if (!inside) count++;
                    inside = true;
                    break;
                case '_': continue;
                default: inside = false; break;
            }
        return count;
    }

    static string Kind(object value) =>
        value is int n ? "int " + n : value is string s ? "string of " + s.Length : "something else";

    static void Main()
    {
        foreach (int n in new[] { int.MinValue, -3, -2, -1, 0, 3, 4, 6, 7, 1000, int.MaxValue })
            Console.WriteLine(n + " " + Dense(n));
        foreach (long n in new[] { -1, 2, 1L << 32, (1L << 32) + 1, (1L << 32) + 2 }) Console.WriteLine(Wide(n));
        foreach (string name in new[] { null, "", "GND", "WR", "A" + 3, "D1", "vcc" }) Console.WriteLine(Pin(name));
        Console.WriteLine(CountNumbers("1_0 22,x3 4_ _"));
        foreach (object value in new object[] { 5, "five", 5L, null }) Console.WriteLine(Kind(value));
    }
}
