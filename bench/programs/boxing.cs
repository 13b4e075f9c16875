// Values kept as objects: ArrayList, Hashtable, and arithmetic on whatever a cell holds.
using System;
using System.Collections;

static class Boxing
{
    static object Add(object a, object b)
    {
        if (a is int && b is int) return (int)a + (int)b;
        return Convert.ToDouble(a) + Convert.ToDouble(b);
    }

    static void Main()
    {
        var totals = new Hashtable();
        long matches = 0;
        for (int round = 0; round < 200; round++)
        {
            var cells = new ArrayList();
            for (int i = 0; i < 10000; i++)
            {
                if (i % 10 == 0) cells.Add(i / 4.0);
                else cells.Add(i + round);
            }
            int column = 0;
            foreach (object cell in cells)
            {
                int key = column++ % 50;
                totals[key] = Add(totals[key] ?? 0, cell);
                if (cell.Equals(5001)) matches++;
            }
        }
        Console.WriteLine(totals[0] + " " + totals[49] + " " + matches);
    }
}
