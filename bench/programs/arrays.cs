// Loops over arrays: a sieve, a matrix product and a longest common subsequence.
using System;

static class Arrays
{
    static int CountPrimes(int limit)
    {
        var composite = new bool[limit];
        int count = 0;
        for (int i = 2; i < limit; i++)
        {
            if (composite[i]) continue;
            count++;
            for (int j = 2 * i; j < limit; j += i) composite[j] = true;
        }
        return count;
    }

    static long SumOfSquare(int size)
    {
        var matrix = new int[size][];
        for (int i = 0; i < size; i++)
        {
            matrix[i] = new int[size];
            for (int j = 0; j < size; j++) matrix[i][j] = (i * 7 + j * 3) % 19;
        }
        long total = 0;
        for (int i = 0; i < size; i++)
            for (int j = 0; j < size; j++)
            {
                int cell = 0;
                for (int k = 0; k < size; k++) cell += matrix[i][k] * matrix[k][j];
                total += cell;
            }
        return total;
    }

    static int CommonLength(int length)
    {
        byte[] a = new byte[length], b = new byte[length];
        var random = new Random(1);
        for (int i = 0; i < length; i++)
        {
            a[i] = (byte)random.Next(4);
            b[i] = (byte)random.Next(4);
        }
        var best = new int[length + 1, length + 1];
        for (int i = 1; i <= length; i++)
            for (int j = 1; j <= length; j++)
                best[i, j] = a[i - 1] == b[j - 1] ? best[i - 1, j - 1] + 1
                                                  : Math.Max(best[i - 1, j], best[i, j - 1]);
        return best[length, length];
    }

    static void Main()
    {
        Console.WriteLine(CountPrimes(12000000) + " " + SumOfSquare(350) + " " + CommonLength(2400));
    }
}
