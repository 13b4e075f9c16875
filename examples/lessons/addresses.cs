// The program's addresses are logical. Only
// physical ones reach the chips.
using System;

unsafe class Program
{
    const int Page = 4096, Pages = 128;
    static int mark;

    static void Main()
    {
        mark = 0x7E57;

        // 512KB, even with --ram 256K
        byte[] block = new byte[Pages * Page];
        for (int i = 0; i < Pages; i++)
            block[i * Page] = 1;
        int sum = 0;
        for (int i = 0; i < Pages; i++)
            sum += block[i * Page];

        try {
            mark = *(int*)0x80000000;
        } catch (AccessViolationException) {
            Console.WriteLine("supervisor only");
        }
        Console.WriteLine(sum);
    }
}
